"""Lambda entry point for the queue of timers, and for the schedule of the sweep."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from handlers.games.sweep import sweep
from handlers.games.timers import ring
from handlers.lambdas import batches, while_starting, wiring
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
        if "Records" not in event:
            sweep(self.services)
            return {}
        return batches.report([message for message in batches.messages(event) if not self._finish(message)])

    def _finish(self, message: batches.QueueMessage) -> bool:
        with logs.context(sqs_message=message.id):
            try:
                ring(self.services, message.body)
            except Exception as error:
                return batches.buried(self.services.queue, message, error)
        return True


while_starting(wired)
