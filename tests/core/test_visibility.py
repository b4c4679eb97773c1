"""Changing a secret changes its owner's view and nobody else's."""

from random import Random

from hypothesis import given
from hypothesis import strategies as st

from core.visibility import round_view, seat_view
from tests.core.chance import examples, new_tables, states, twins
from tests.support.games import P1, P2, P3, started


@examples(15)
@given(new_tables(), st.integers())
def test_a_secret_shows_in_its_owners_view_alone(table, seed):
    for game in states(table, Random(seed), 20):
        views = {seat.id: seat_view(game, seat.id) for seat in game.seats}
        for kind, owners, twin in twins(game):
            assert round_view(twin) == round_view(game), kind
            assert {seat for seat, view in views.items() if seat_view(twin, seat) != view} == owners, kind


def test_the_order_of_the_candidates_tells_neither_whose_they_are_nor_when_they_came():
    one, other = started().until("h"), started().until("h")
    other.seat(P1).hand, other.seat(P3).hand = other.seat(P3).hand, other.seat(P1).hand
    one.pick(P1, 0).pick(P2, 0).pick(P3, 0)
    other.pick(P2, 0).pick(P1, 0).pick(P3, 0)
    assert one.view == other.view


def test_a_reveal_tells_neither_whose_the_unchosen_cards_were_nor_who_voted_first():
    one, other = started().until("h"), started().until("h")
    other.seat(P2).hand, other.seat(P3).hand = other.seat(P3).hand, other.seat(P2).hand
    first = one.score_round({P1: "A", P2: "B", P3: "A"})
    second = other.score_round({P3: "A", P2: "B", P1: "A"})
    assert first.model_dump_json() == second.model_dump_json()
