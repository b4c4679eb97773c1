"""The words of a round's questions and answers."""

from typing import Literal

from pydantic import Field

from core.model import Model
from handlers.storage.record import WITH_ITS_GAME, Record


class Exchange(Model):
    asker: int
    question: str
    answer: str | None = None
    asked_at: float = 0


class Questions(Record):
    KEY = "game#{}#talk#{:05}"
    LIFETIME = WITH_ITS_GAME
    format: Literal[2] = 2

    exchanges: list[Exchange] = Field(default_factory=list)
    """In the order of `Voting.questions`."""
