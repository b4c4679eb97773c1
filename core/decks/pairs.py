"""The ready-made pairs of built-in cards, which are played without a game."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from core.decks.cardset import CardSet, card_set
from core.decks.catalogue import DECKS, deck_of, is_adult
from core.model import CardId


@dataclass(frozen=True, slots=True)
class Pair:
    number: int
    cards: tuple[CardId, CardId]
    retired: bool = False

    @property
    def adult(self) -> bool:
        return any(is_adult(deck_of(card)) for card in self.cards)


def parse(text: str) -> dict[int, Pair]:
    """Read lines of `number | deck card | deck card`, each perhaps followed by `| retired`."""
    found: dict[int, Pair] = {}
    for line in map(str.strip, text.splitlines()):
        if not line or line.startswith("#"):
            continue
        try:
            number, a, b, *extras = (field.strip() for field in line.split("|"))
            pair = Pair(int(number), (_card(a), _card(b)), "retired" in extras)
        except (ValueError, KeyError):
            raise ValueError(f"A pair's line is 'number | deck card | deck card': {line}") from None
        if pair.number < 1 or pair.number in found:
            raise ValueError(f"A pair needs an unused number, from 1: {line}")
        found[pair.number] = pair
    return found


def _card(named: str) -> CardId:
    deck, number = named.split()
    return DECKS[deck].base + int(number)


@cache
def read() -> dict[int, Pair]:
    """Every pair, retired ones too."""
    return parse(Path(__file__).with_name("pairs.txt").read_text(encoding="utf-8-sig"))


def on_offer(*, adult: bool) -> Sequence[Pair]:
    return [pair for pair in read().values() if not pair.retired and (adult or not pair.adult)]


def draw(met: CardSet, chance: int, *, adult: bool) -> tuple[Pair, CardSet]:
    """A pair that has not been met, and the numbers of those that now have. 17+ pairs come first."""
    allowed = on_offer(adult=adult)
    if all(met >> pair.number & 1 for pair in allowed):
        met &= ~card_set(pair.number for pair in allowed)
    fresh = [pair for pair in allowed if not met >> pair.number & 1]
    fresh = [pair for pair in fresh if pair.adult] or fresh
    pair = fresh[chance % len(fresh)]
    return pair, met | 1 << pair.number
