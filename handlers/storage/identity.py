"""Who the bot is. The webhook has no token, so whatever has one stores Telegram's answer for it."""

from handlers.storage.keys import BotPartition
from handlers.storage.record import Record, Unreadable
from handlers.storage.repository import Repository, Tracker

CACHED_FOR = 300


class Identity(Record):
    KEY = "identity"
    LIFETIME = None

    id: int
    username: str


class IdentityRepository(Repository[Identity]):
    def __init__(self, tracker: Tracker) -> None:
        super().__init__(Identity, tracker)

    def current(self) -> Identity:
        cache, now = self._tracker.services.cache, self._tracker.now
        cached: tuple[float, Identity] | None = cache.get(Identity.KEY)
        if cached is None or now - cached[0] > CACHED_FOR:
            found = self.get(BotPartition())
            if found is None:
                raise Unreadable("The bot's username is not stored. Deploy again, or restart `run`.")
            cached = cache[Identity.KEY] = now, found
        return cached[1]

    def replace(self, identity: Identity) -> None:
        self.put(identity, BotPartition())
        self._tracker.services.cache.pop(Identity.KEY, None)
