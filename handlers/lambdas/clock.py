"""Lambda entry point for the queue of timers."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from handlers.games.timers import ring
from handlers.lambdas import batches, wiring
from handlers.services import Services
from infra import logs
from infra.settings import LambdaSettings


def handler(event: Mapping[str, Any], context: object) -> dict[str, Any]:
    return wired()(event, context)


@cache
def wired() -> "ClockFunction":
    return ClockFunction(wiring.start(LambdaSettings.load()))


@dataclass(frozen=True)
class ClockFunction:
    services: Services

    def __call__(self, event: Mapping[str, Any], context: object = None) -> dict[str, Any]:
        return batches.report([record for record in batches.records(event) if not self._finish(record)])

    def _finish(self, record: batches.Record) -> bool:
        with logs.context(sqs_message=record.id):
            try:
                ring(self.services, record.body)
            except Exception as error:
                return batches.buried(self.services.queue, record, error)
        return True
