"""Votes from a crowd: an item for each voter, counted when the result is wanted."""

from core.state.round import Side
from handlers.storage.record import DAY, Lifetime, Record, Since


class CrowdVote(Record):
    KEY = "voter#{}"
    LIFETIME = Lifetime(7 * DAY, Since.LAST_WRITE)
    DISPOSABLE = True

    side: Side
