"""A round in progress is in one of four phases, each with only its own data."""

from typing import Annotated, Literal

from pydantic import Field

from core.model import CardId, Model, SeatId

TOP_OF_DECK: CardId = 0
"""Stands in the judge's picks for a card that is not drawn yet."""

Side = Literal["A", "B"]
SIDES: tuple[Side, Side] = "A", "B"


class Candidate(Model):
    card: CardId
    owner: SeatId | None
    """None for a card from the deck."""


class Vote(Model):
    side: Side
    doubled: bool = False


class Question(Model):
    """The words are kept apart from the game, so that they do not weigh on every tap."""

    asker: SeatId
    answered: bool = False


class PlayingA(Model):
    name: Literal["a"] = "a"
    picks: list[CardId] = Field(default_factory=list)


class HandingIn(Model):
    name: Literal["h"] = "h"
    a: list[CardId]
    picks: dict[SeatId, list[CardId]] = Field(default_factory=dict)
    """Picked cards stay in the hand until the phase ends, so that its buttons keep their numbers."""


class PickingB(Model):
    name: Literal["b"] = "b"
    a: list[CardId]
    candidates: list[Candidate]
    picks: list[CardId] = Field(default_factory=list)


class Voting(Model):
    name: Literal["v"] = "v"
    a: list[CardId]
    candidates: list[Candidate]
    b: list[Candidate]
    judge_votes: bool
    votes: dict[SeatId, Vote] = Field(default_factory=dict)
    questions: list[Question] = Field(default_factory=list)


Phase = Annotated[PlayingA | HandingIn | PickingB | Voting, Field(discriminator="name")]
PhaseName = Literal["a", "h", "b", "v"]


class Wait(Model):
    """The clock of one phase, in Unix time."""

    opened: int
    deadline: int | None
    reminded: bool = False


class Round(Model):
    number: int
    judge: SeatId
    phase: Phase
    wait: Wait
    played: list[SeatId] = Field(default_factory=list)
    timed_out: list[SeatId] = Field(default_factory=list)
    skipped: list[SeatId] = Field(default_factory=list)
    filled_in: list[PhaseName] = Field(default_factory=list)
    """The judge's turns that ended before they had played, so that chance chose for them."""
