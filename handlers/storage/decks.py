"""A group's own cards, a page to a record."""

from collections.abc import Sequence
from enum import StrEnum
from hashlib import blake2b

from pydantic import Field

from core.model import Model
from handlers.storage.record import DAY, WITH_ITS_GAME, WITH_ITS_GROUP, Lifetime, Record, Since
from infra.deckfiles.limits import fold

PAGE = 250
"""Cards in a record: at most 120 KB, and a full deck is 20 records, which fit one transaction."""
FULLEST_PAGE, MOST_PAGES = 275, 30
"""Of a deck whose cards have been removed and put back, before its pages are filled evenly again."""

CardKey = str
"""Names a card across games: a built-in card's id, or the `own_key` of a group's own."""


def own_key(text: str) -> CardKey:
    return "x" + blake2b(fold(text).encode(), digest_size=5).hexdigest()


def pages(cards: Sequence[str]) -> list[list[str]]:
    return [list(cards[start : start + PAGE]) for start in range(0, len(cards), PAGE)]


def repaged(old: Sequence[Sequence[str]], cards: Sequence[str]) -> list[list[str]]:
    """Each card stays on the page that it was on, where that can be, so that a change rewrites one page."""
    places = {card: number for number, page in enumerate(old) for card in page}
    filled: list[list[str]] = [[]]
    for card in cards:
        is_at_the_end = len(filled) >= len(old) and len(filled[-1]) >= PAGE and card not in places
        filled += [[] for _ in range(len(filled), places.get(card, 0) + 1)] or ([[]] if is_at_the_end else [])
        filled[-1].append(card)
    is_uneven = len(filled) > MOST_PAGES or max(map(len, filled)) > FULLEST_PAGE
    return pages(cards) if is_uneven or not cards else filled


class CardPage(Record):
    cards: list[str] = Field(default_factory=list)


class DeckPage(CardPage):
    KEY = "deck#{:02}"
    LIFETIME = WITH_ITS_GROUP


class SnapshotPage(CardPage):
    """The group's own cards as they were when a game started."""

    KEY = "game#{}#cards#{:02}"
    LIFETIME = WITH_ITS_GAME


class WrittenCard(Record):
    """Its words, and not its writer. Its number counts from 0 in each game."""

    KEY = "game#{}#written#{}"
    LIFETIME = WITH_ITS_GAME

    text: str


class StagedPage(CardPage):
    """An import that waits for its admin to confirm."""

    KEY = "import#{}#{:02}"
    LIFETIME = Lifetime(DAY, Since.CREATED)


class Outcome(StrEnum):
    ADDED = "added"
    TAKEN_BACK = "taken back"
    REPEAT = "repeat"
    TOO_LONG = "too long"
    INVISIBLE = "invisible"
    NO_ROOM = "no room"


class AddedLine(Model):
    text: str
    outcome: Outcome
    number: int = 0
    """Its place in the deck when it was added, from 1."""


class AddedCards(Record):
    """What one /addcard did, so that its sender can take a card back. Its id is its update's."""

    KEY = "added#{}"
    LIFETIME = Lifetime(DAY, Since.CREATED)

    author: int = 0
    deck_version: int = 0
    lines: list[AddedLine] = Field(default_factory=list)


class RemovedCard(Record):
    """So that removing it can be undone."""

    KEY = "removed#{}"
    LIFETIME = Lifetime(DAY, Since.CREATED)

    text: str
    place: int
