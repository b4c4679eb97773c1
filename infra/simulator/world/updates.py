"""The updates that wait for the bot, and the order and pace at which a webhook gets them."""

from collections.abc import Callable
from dataclasses import dataclass

from infra.simulator.world.wire import Json

TAP_LIFETIME = 150
INLINE_QUERY_LIFETIME = 30
UPDATE_LIFETIME = 24 * 3600
MAX_RETRY_DELAY = 60
QUIET = 60
_SHORT_LIVED = {"callback_query": TAP_LIFETIME, "inline_query": INLINE_QUERY_LIFETIME}


@dataclass(slots=True, eq=False)
class Pending:
    update: Json
    lane: tuple[str, int]
    """A webhook gets the updates of one lane in order, and those of different lanes in parallel."""
    expires: float
    failures: int = 0
    retry_at: float = 0
    in_flight: bool = False


@dataclass(slots=True)
class Webhook:
    url: str
    secret: str = ""
    max_connections: int = 40
    last_error: tuple[int, str] | None = None
    last_success: float | None = None


class Updates:
    def __init__(self, now: Callable[[], float]) -> None:
        self.allowed: list[str] = []
        """Empty allows every kind."""
        self.webhook: Webhook | None = None
        self.polls = 0
        """Counts `getUpdates` calls, so that a waiting one can tell that another has come."""
        self._now = now
        self._pending: list[Pending] = []
        self.last_id = 700_000_000

    def add(self, kind: str, payload: Json, lane: int) -> Json | None:
        if self.allowed and kind not in self.allowed:
            return None
        self.last_id += 1
        update = {"update_id": self.last_id, kind: payload}
        lifetime = _SHORT_LIVED.get(kind, UPDATE_LIFETIME)
        self._pending.append(Pending(update, (kind, lane), self._now() + lifetime))
        return update

    @property
    def pending(self) -> list[Json]:
        return [item.update for item in self._alive()]

    def confirm(self, offset: int) -> None:
        """Forgets the updates before `offset`. A negative one keeps only that many of the newest."""
        if offset < 0:
            self._pending = self._alive()[offset:]
        else:
            self._pending = [item for item in self._pending if item.update["update_id"] >= offset]

    def clear(self) -> None:
        self._pending = []

    def due(self) -> list[Pending]:
        """What the webhook should be sent now."""
        if not self.webhook:
            return []
        now, last = self._now(), self.webhook.last_success
        connections = 1 if last is None or now - last > QUIET else self.webhook.max_connections
        heads: dict[tuple[str, int], Pending] = {}
        for item in self._alive():
            heads.setdefault(item.lane, item)
        free = connections - sum(item.in_flight for item in heads.values())
        return [item for item in heads.values() if not item.in_flight and item.retry_at <= now][
            : max(free, 0)
        ]

    def next_retry(self) -> float | None:
        """Seconds until a failed delivery is tried again."""
        now = self._now()
        return min((item.retry_at - now for item in self._pending if item.retry_at > now), default=None)

    def delivered(self, item: Pending) -> None:
        self._pending = [other for other in self._pending if other is not item]
        if self.webhook:
            self.webhook.last_success = self._now()

    def failed(self, item: Pending, reason: str) -> None:
        delay = min(2**item.failures, MAX_RETRY_DELAY) if item.failures else 0
        item.in_flight, item.failures, item.retry_at = False, item.failures + 1, self._now() + delay
        if self.webhook:
            self.webhook.last_error = (int(self._now()), reason)

    def _alive(self) -> list[Pending]:
        now = self._now()
        self._pending = [item for item in self._pending if item.in_flight or item.expires >= now]
        return self._pending
