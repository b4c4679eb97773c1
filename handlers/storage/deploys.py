"""During a deploy, old functions run beside new ones, and may meet what those have written."""

from typing import TypeVar

from handlers.services import Services
from handlers.storage.record import NewerFormat, Versioned
from infra.store.base import StoreUnavailable

V = TypeVar("V", bound=Versioned)


class DeployUnderWay(StoreUnavailable):
    """It passes as any outage does: Telegram or SQS delivers again, and a new function takes that."""


def parse_during_deploys(services: Services, kind: type[V], body: str) -> V:
    """A process that outlives the overlap is not being replaced, and then raises `NewerFormat`."""
    try:
        return kind.parse(body)
    except NewerFormat as error:
        first_met = services.cache.setdefault("first met a newer format", services.now())
        if services.now() - first_met < services.deploy_overlap:
            raise DeployUnderWay(str(error)) from None
        raise
