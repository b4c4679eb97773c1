"""A stand-in's next move, chosen from its own seat's view alone."""

from collections.abc import Sequence
from itertools import combinations

from core import moves
from core.decks.catalogue import MIDDLING
from core.decks.ids import bare
from core.dice import roll
from core.model import CardId
from core.standins.ratings import Dread, total
from core.visibility import SeatView

TASTE = 0.4
"""How far a stand-in's own feeling about a card strays from its rating, either way."""
SURE = 0.5
"""The gap in rating from which it risks its Doubledown. B is picked to match A, so few gaps are wide."""


def choose(view: SeatView, dread: Dread, game_id: str) -> moves.Turn:
    def felt(card: CardId) -> float:
        return dread(card) + TASTE * (roll(game_id, "taste", view.seat, bare(card)) / 2**63 - 1)

    current = view.round
    if current.phase == "v":
        return _vote(view, dread, felt)

    choices = current.candidates if current.phase == "b" else view.hand
    # A tie pays the judge: A should be easy to match, and B should weigh the same as A.
    aim = total(current.a, dread) if current.a else MIDDLING * current.cards_a_side
    card = _nearest(choices, view.picks, current.cards_a_side, aim, felt)
    return moves.Pick(view.seat, current.number, current.phase, choices.index(card))


def _vote(view: SeatView, dread: Dread, felt: Dread) -> moves.CastVote:
    current = view.round
    for_a = total(current.a, felt) < total(current.b, felt)
    if view.seat == current.judge:
        # Only in the minority can a judge's vote make a tie or break a unanimous vote.
        return moves.CastVote(view.seat, current.number, "B" if for_a else "A")
    lesser, greater = (current.a, current.b) if for_a else (current.b, current.a)
    sure = total(greater, dread) - total(lesser, dread) >= SURE
    return moves.CastVote(view.seat, current.number, "A" if for_a else "B", sure and view.can_double)


def _nearest(
    choices: Sequence[CardId], picked: Sequence[CardId], count: int, aim: float, dread: Dread
) -> CardId:
    """The next card of the set of `count` that weighs nearest to `aim`."""
    weights = {card: dread(card) for card in choices if card not in picked}
    missing = aim - total(picked, dread)
    sets = combinations(weights, count - len(picked))
    return min(sets, key=lambda cards: abs(sum(weights[card] for card in cards) - missing))[0]
