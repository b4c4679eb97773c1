"""Random games for Hypothesis, and the twins of a game that differ from it in one secret."""

import os
from contextlib import suppress
from itertools import combinations

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from core.decks.cardset import members
from core.decks.ids import FIRST_WRITTEN, bare, is_written
from core.moves import NewHand
from core.play.engine import apply
from core.refusals import RulesRefusal
from core.state.game import Game, cards_needed
from core.state.options import HouseRule, Pace, Writing
from core.state.round import HandingIn, PickingB, Vote, Voting
from tests.support.games import mixed, started

MORE_EXAMPLES = int(os.environ.get("MORE_EXAMPLES", "0"))
"""Set to 100, say, it runs that many times the examples, and new ones each time."""


def examples(count, **more):
    return settings(
        max_examples=count * (MORE_EXAMPLES or 1),
        derandomize=not MORE_EXAMPLES,
        database=None,
        deadline=None,
        suppress_health_check=[HealthCheck.too_slow],
        **more,
    )


@st.composite
def new_tables(draw, sizes=(3, 4, 5, 6)):
    """Most have the fewest cards that the rules allow, or nearly."""
    seats = draw(st.sampled_from(sizes))
    stand_ins = draw(st.integers(0, 2))
    return started(
        seats - stand_ins,
        stand_ins=stand_ins,
        cards=mixed(cards_needed(seats) + draw(st.sampled_from([0, 1, 6, 13, 100]))),
        writing=draw(st.sampled_from(Writing)),
        seed=str(draw(st.integers(0, 999))),
        rules=tuple(rule for rule in HouseRule if draw(st.booleans())),
        pace=draw(st.sampled_from(Pace)),
        target=draw(st.sampled_from([15, 3, 50])),
    )


def twins(game):
    """Yields each as (the secret's kind, the seats that may know it, the twin)."""

    def copy():
        twin = Game.model_validate(game.model_dump())
        return twin, twin.round.phase

    phase = game.round.phase
    for seat in game.seats:
        picks = game.picks(seat.id)
        free = [slot for slot, card in enumerate(seat.hand) if card not in picks]
        if free and game.pile.stock:
            twin, _ = copy()
            held, other = bare(seat.hand[free[0]]), members(game.pile.stock)[0]
            twin.seat(seat.id).hand[free[0]] = other
            twin.pile.stock ^= 1 << held | 1 << other
            yield "hand", {seat.id}, twin
        if free and picks and isinstance(phase, HandingIn):
            twin, changed = copy()
            changed.picks[seat.id][0] = seat.hand[free[0]]
            yield "card handed in", {seat.id}, twin
        if picks and isinstance(phase, HandingIn) and not any(map(is_written, picks)):
            twin, changed = copy()
            changed.picks[seat.id][0], twin.written = FIRST_WRITTEN + game.written, game.written + 1
            yield "card written", {seat.id}, twin
        with suppress(RulesRefusal):
            yield (
                "new hand",
                {seat.id},
                apply(game, NewHand(seat.id, game.round.number, phase.name), game.touched).game,
            )
        if isinstance(phase, Voting) and (vote := phase.votes.get(seat.id)):
            twin, changed = copy()
            changed.votes[seat.id] = Vote(side="A" if vote.side == "B" else "B", doubled=vote.doubled)
            yield "vote", {seat.id}, twin
            if seat.doubledown and seat.id != game.round.judge:
                twin, changed = copy()
                changed.votes[seat.id] = Vote(side=vote.side, doubled=not vote.doubled)
                yield "Doubledown", {seat.id}, twin
    if isinstance(phase, PickingB | Voting):
        for pair in combinations({candidate.owner for candidate in phase.candidates} - {None}, 2):
            twin, changed = copy()
            swapped = dict(zip(pair, reversed(pair), strict=True))
            for candidate in changed.candidates + getattr(changed, "b", []):
                candidate.owner = swapped.get(candidate.owner, candidate.owner)
            yield "owner", set(pair), twin


def states(table, dice, moves):
    """The game after each of so many random turns."""
    for _ in range(moves):
        if table.play_at_random(dice).game.round is None:
            return
        yield table.game
