"""Telegram's allowance for the whole bot, which every courier books its calls in."""

from enum import StrEnum

from pydantic import Field

from handlers.storage.record import DAY, Lifetime, Record, Since


class Tier(StrEnum):
    """What a call is for, the most important first."""

    TURN = "turn"
    """Or a reveal in the group."""
    PHASE = "phase"
    REPLY = "reply"
    SIDE = "side"
    """A reply outside any group, or an inline message."""
    RESULT = "result"
    """In private, or other news that nobody is waiting on."""
    COSMETIC = "cosmetic"


class Allowance(Record):
    KEY = "allowance"
    LIFETIME = Lifetime(DAY, Since.LAST_WRITE)
    DISPOSABLE = True

    booked: list[float] = Field(default_factory=list)
    """The moments of the latest calls, made or still to come, in order. A second's worth is enough."""
    shares_used_until: dict[Tier, float] = Field(default_factory=dict)
    load: float = 0
    """The calls a second that games cannot do without, averaged over about a round."""
    load_at: float = 0
