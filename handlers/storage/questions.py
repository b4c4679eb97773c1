"""The words of a round's questions and answers."""

from pydantic import Field

from core.model import Model
from handlers.storage.record import WITH_ITS_GAME, Record


class Exchange(Model):
    asker: int
    question: str
    answer: str | None = None


class Questions(Record):
    KEY = "game#{}#talk#{:05}"
    LIFETIME = WITH_ITS_GAME

    exchanges: list[Exchange] = Field(default_factory=list)
    """In the order of `Voting.questions`."""
