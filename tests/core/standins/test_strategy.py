from random import Random

import pytest

from core import moves
from core.standins.strategy import choose
from core.state.game import Ending
from core.state.options import HouseRule
from core.visibility import RoundView, SeatView
from tests.support.games import P1, STAND_IN, J, lobby, pile, started

GAMES = [f"game {number}" for number in range(40)]


def dread(card):
    """Card 65 is rated 6.5."""
    return card / 10


def turns(phase, *, a=(), b=(), cards=(), picks=(), judge=J, a_side=1, can_double=True):
    """The stand-in's move in each of many games, as it has a new taste in each."""
    hand, candidates = ((), cards) if phase == "b" else (cards, ())
    table = RoundView(1, phase, judge, a_side, a, candidates, b, (), (STAND_IN,), (STAND_IN,))
    view = SeatView(table, STAND_IN, hand, picks, (), None, can_double)
    return [choose(view, dread, game) for game in GAMES]


def picked(phase, cards, **view):
    return {cards[turn.slot] for turn in turns(phase, cards=cards, **view)}


def ballots(a, b, **view):
    return {turn.side + "*" * turn.doubled for turn in turns("v", a=a, b=b, **view)}


def test_as_judge_it_plays_a_middling_card_which_is_easy_to_match():
    assert picked("a", (10, 90, 52, 30), judge=STAND_IN) == {52}


def test_it_hands_in_what_is_nearest_to_a():
    assert picked("h", (10, 50, 72, 90), a=(70,)) == {72}


def test_as_judge_it_picks_for_a_tie():
    assert picked("b", (50, 31, 90), a=(30,), judge=STAND_IN) == {31}


def test_under_two_for_one_it_matches_pair_against_pair():
    assert picked("h", (20, 50, 90, 80), a=(49, 51), a_side=2) <= {20, 80, 90}
    assert picked("h", (20, 50, 95, 80), a=(49, 51), a_side=2, picks=(20,)) == {80}


def test_it_votes_for_the_lesser_evil_and_doubles_when_it_is_sure():
    assert ballots((30,), (70,)) == {"A*"}
    assert ballots((30, 80), (50, 40)) == {"B*"}
    assert ballots((30,), (70,), can_double=False) == {"A"}


def test_in_a_close_call_it_follows_its_own_taste_and_does_not_double():
    assert ballots((50,), (51,)) == {"A", "B"}


def test_it_never_doubles_on_a_taste_that_goes_against_the_ratings():
    sides = {
        turn.side + "*" * turn.doubled
        for card in range(30, 70)
        for turn in turns("v", a=(card,), b=(card + 6,))
    }
    assert sides == {"A*", "B"}


def test_as_judge_under_odds_for_even_it_joins_the_side_that_it_expects_to_lose():
    assert ballots((30,), (70,), judge=STAND_IN, can_double=False) == {"B"}


def test_stand_ins_play_at_once():
    table = started(2, stand_ins=2).pick(J, 0)
    assert table.awaited == [P1]
    assert table.until("v").awaited == [P1]


def test_a_stand_in_who_judges_has_answered_as_soon_as_it_is_asked():
    table = started(2, stand_ins=1).finish_round().finish_round().until("v").ask(J)
    assert (table.judge, table.view.questions[0].answered) == (STAND_IN, True)


def test_a_stand_in_scores_like_anyone_and_can_win():
    table = started(2, stand_ins=1).give_scores({STAND_IN: 14}).until("b").pick_b(STAND_IN).finish_round()
    assert table.game.winner == STAND_IN


@pytest.mark.parametrize("stand_ins", [2, 3])
@pytest.mark.parametrize("rules", [(), tuple(HouseRule)])
def test_one_person_plays_a_whole_game_with_stand_ins_who_never_drink(stand_ins, rules):
    table = (
        lobby(1, stand_ins=stand_ins, rules=rules).do(moves.Start(J, pile(200))).play_to_the_end(Random(1))
    )
    assert table.game.ending is Ending.WON
    assert {drink.seat for reveal in table.reveals for drink in reveal.result.drinks} == (
        {J} if rules else set()
    )
