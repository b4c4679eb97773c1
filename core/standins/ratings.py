"""How dreadful a card is, from 1 to 9: the deck's model-labelled rating, moved by a group's own votes."""

from collections.abc import Callable, Sequence
from math import exp

from core.decks import catalogue
from core.decks.ids import is_built_in
from core.model import CardId
from core.state.game import is_stand_in
from core.state.reveal import Reveal

Dread = Callable[[CardId], float]

SPREAD = 1.0
"""The gap in rating at which about three voters in four agree."""
STEP = 0.2
MOST_VOTERS = 6
"""Votes past this many add no weight, so that one big table cannot throw a rating off the scale."""


def rated(card: CardId) -> float:
    return catalogue.card(card).rating if is_built_in(card) else catalogue.MIDDLING


def total(cards: Sequence[CardId], dread: Dread) -> float:
    return sum(map(dread, cards))


def lesson(reveal: Reveal, dread: Dread) -> dict[CardId, float]:
    """How far to move each card's rating, as in Elo: by how much the vote was a surprise.

    Only people's votes count, or stand-ins would teach themselves what they already think.
    """
    sides = [vote.side for seat, vote in reveal.votes.items() if not is_stand_in(seat)]
    if not sides:
        return {}
    a, b = reveal.cards("A"), reveal.cards("B")
    expected_for_b = 1 / (1 + exp((total(b, dread) - total(a, dread)) / SPREAD))
    surprise = sides.count("B") / len(sides) - expected_for_b
    shift = STEP * min(len(sides), MOST_VOTERS) * surprise / len(a)
    return dict.fromkeys(a, shift) | dict.fromkeys(b, -shift)
