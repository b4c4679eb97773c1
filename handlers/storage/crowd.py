"""Votes from a crowd: an item for each voter, counted when the result is wanted."""

from core.state.round import Side
from handlers.storage.record import DAY, Lifetime, Record, Since


class CrowdVote(Record):
    """Votes are counted by their stored text, so after a new format the earlier ones must be counted too."""

    KEY = "voter#{}"
    LIFETIME = Lifetime(7 * DAY, Since.LAST_WRITE)

    side: Side
