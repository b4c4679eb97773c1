"""What a group's finished games add up to."""

from pydantic import Field

from core.model import Model
from handlers.storage.decks import CardKey
from handlers.storage.record import WITH_ITS_GROUP, Record


class Seen(Record):
    KEY = "seen"
    LIFETIME = WITH_ITS_GROUP
    DISPOSABLE = True

    cards: list[CardKey] = Field(default_factory=list)
    """The most recent first."""


class Taste(Model):
    shift: float = 0
    """What the group's votes have added to the card's rating."""
    votes: int = 0
    shunned: int = 0
    """The votes that went to the other side."""


class Tastes(Record):
    KEY = "tastes"
    LIFETIME = WITH_ITS_GROUP

    cards: dict[CardKey, Taste] = Field(default_factory=dict)


class Standing(Model):
    name: str
    games: int = 0
    wins: int = 0
    points: int = 0


class CloseVote(Model):
    a: list[CardKey]
    b: list[CardKey]
    for_a: int
    for_b: int


class Stats(Record):
    KEY = "stats"
    LIFETIME = WITH_ITS_GROUP

    games: int = 0
    people: dict[int, Standing] = Field(default_factory=dict)
    dilemmas: list[CloseVote] = Field(default_factory=list)
