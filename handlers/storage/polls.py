"""Dilemmas that are put to a chat without a game."""

from typing import Literal

from pydantic import Field

from core.decks.cardset import CardSet
from core.model import Model
from core.state.round import Side
from handlers.storage.decks import CardKey
from handlers.storage.record import DAY, WITH_ITS_GROUP, Lifetime, Record, Since

Form = Literal["asked", "daily", "inline", "channel"]
"""By /poison in a group, by the daily clock, or inline. In a channel nobody is named."""


class Dilemma(Model, frozen=True):
    pair: int = 0
    """The number of a ready-made pair."""
    words: tuple[str, ...] = ()
    """Or else A and B. One that was typed inline has neither, since it cannot be read back."""


class Result(Model):
    votes: dict[Side, int]
    names: dict[Side, list[str]] = Field(default_factory=dict)
    """Of the first few."""


class Poll(Model):
    """A dilemma that has been put to a chat. Its votes are items of their own."""

    id: str
    form: Form
    dilemma: Dilemma
    opened_at: float
    voters: int = 0
    result: Result | None = None
    """None while it is secret. In a group the vote is then over, and inline it goes on."""
    counted_at: float = 0
    changing_until: float = 0
    """Until then a vote may be stored without a word to anyone, so a count must follow."""

    closes_at: float | None = None
    asker: int | None = None
    """None for an anonymous admin, and once it is closed."""
    follows: str = ""
    """The daily poll whose result is shown above this one."""
    topic: int | None = None
    not_before: float = 0
    copies: int = 0
    copy_asked_by: int = 0

    inline_message: str = ""
    language: str = ""
    """Of an inline one. A group's is in the group's."""


class Polls(Record):
    """A chat's open and latest polls, oldest first."""

    KEY = "polls"
    LIFETIME = Lifetime(DAY, Since.LAST_WRITE)
    DISPOSABLE = True

    polls: list[Poll] = Field(default_factory=list)
    last_update: int = 0
    """The inline tap that last changed this. If it comes again, its wake may have been lost."""

    def lifetime(self) -> Lifetime | None:
        return Lifetime(7 * DAY, Since.LAST_WRITE) if self.open("daily") else self.LIFETIME

    def find(self, poll_id: str) -> Poll | None:
        return next((poll for poll in self.polls if poll.id == poll_id), None)

    def open(self, form: Form) -> Poll | None:
        return next((poll for poll in self.polls if poll.form == form and poll.result is None), None)


class Met(Record):
    """What a group has been asked, so that nothing comes twice."""

    KEY = "met"
    LIFETIME = WITH_ITS_GROUP
    DISPOSABLE = True

    pairs: CardSet = 0
    own_cards: list[CardKey] = Field(default_factory=list)


class Daily(Model):
    hour: int
    zone: str
    """A name in the IANA time zone database."""
    topic: int | None
    next_at: float = 0
    unanswered: int = 0
    """How many in a row have had no vote."""
