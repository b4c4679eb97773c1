"""The built-in decks. A new one is a text file beside this module and a line in `DECKS`."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from core.decks.ids import IDS_A_DECK, bare
from core.model import CardId

CUSTOM = "custom"
FRIENDS = "friends"

MIDDLING = 5.0
"""The rating of a card that has none, on the scale from 1 (mild) to 9 (dreadful)."""

SEATS = 16


@dataclass(frozen=True)
class Deck:
    base: int
    """A card's id is this plus its number. Stored games hold ids, so a base never changes."""
    adult: bool
    seats: int = SEATS


DECKS = {
    "classic": Deck(base=0, adult=True),
    "family": Deck(base=2_000, adult=False),
    "party": Deck(base=4_000, adult=True, seats=24),
    FRIENDS: Deck(base=6_000, adult=False),
}


@dataclass(frozen=True, slots=True)
class Card:
    id: CardId
    text: str
    rating: float = MIDDLING
    retired: bool = False


def parse(text: str, base: int) -> dict[CardId, Card]:
    """Read lines of `number | text`, each perhaps followed by `| rating` and `| retired`."""
    found: dict[CardId, Card] = {}
    for line in map(str.strip, text.splitlines()):
        if not line or line.startswith("#"):
            continue
        try:
            number, words, *extras = (field.strip() for field in line.split("|"))
            ratings = [float(extra) for extra in extras if extra not in ("", "retired")]
            card_id = base + int(number)
        except ValueError:
            raise ValueError(f"A card's line is 'number | text | rating': {line}") from None
        if card_id in found or not words or not base < card_id < base + IDS_A_DECK:
            raise ValueError(f"A card needs a text and an unused number from 1 to {IDS_A_DECK - 1}: {line}")
        found[card_id] = Card(card_id, words, ratings[0] if ratings else MIDDLING, "retired" in extras)
    return found


@cache
def read(deck: str, language: str | None = None) -> dict[CardId, Card]:
    """Every card of a deck, retired ones too. With a language, the ones that are translated."""
    file = Path(__file__).with_name(f"{deck}.{language}.txt" if language else f"{deck}.txt")
    if language and not file.exists():
        return {}
    return parse(file.read_text(encoding="utf-8-sig"), DECKS[deck].base)


def cards(deck: str) -> list[Card]:
    """The cards that a new game is dealt from."""
    return [card for card in read(deck).values() if not card.retired]


def deck_of(card_id: CardId) -> str:
    return next((name for name, deck in DECKS.items() if 0 < bare(card_id) - deck.base < IDS_A_DECK), CUSTOM)


def card(card_id: CardId) -> Card:
    return read(deck_of(card_id))[bare(card_id)]


def text(card_id: CardId, language: str) -> str:
    """A card in the language, or else in English."""
    return (read(deck_of(card_id), language).get(bare(card_id)) or card(card_id)).text


def is_adult(deck: str) -> bool:
    return deck in DECKS and DECKS[deck].adult
