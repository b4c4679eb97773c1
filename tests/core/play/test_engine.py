"""What `apply` promises of any move."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import moves
from core.decks.cardset import members
from core.dice import roll
from core.play.engine import apply
from core.refusals import Reason
from core.state.game import Game
from core.state.options import HouseRule
from tests.core.chance import examples, new_tables
from tests.support.games import NOON, P1, GameDriver, J, every_card, lobby, pile, started


@examples(12)
@given(new_tables(), st.integers())
def test_a_random_game_loses_no_card_and_each_total_is_the_sum_of_its_rounds(table, seed):
    dice, cards = Random(seed), every_card(table.game)
    while not table.game.ending and table.number < 12:
        assert every_card(table.play_at_random(dice).game) == cards
    for seat, total in table.scores.items():
        assert total == sum(reveal.result.points_of(seat) for reveal in table.reveals)


def test_a_game_replays_from_its_seed_even_if_it_is_stored_between_moves():
    class Stored(GameDriver):
        def do(self, move):
            self.game = Game.model_validate_json(self.game.model_dump_json())
            return super().do(move)

    def play(kind, seed):
        table = kind(lobby(3, stand_ins=2, seed=seed).game).do(moves.Start(J, pile(60)))
        return table.play_to_the_end(Random(1)).reveals

    assert play(GameDriver, "one") == play(Stored, "one") != play(GameDriver, "two")


def test_the_dice_never_change_or_stored_games_would_replay_differently():
    # printf seed:draw:1 | b2sum --length 64
    assert roll("seed", "draw", 1) == 0x9740198A9D14D417


def test_a_start_changes_neither_the_lobby_nor_the_move():
    game, move = lobby().game, moves.Start(J, pile(50))
    apply(game, move, NOON)
    assert (game, move) == (lobby().game, moves.Start(J, pile(50)))


@pytest.mark.parametrize(
    ("phase", "move"),
    [
        ("h", moves.Pick(P1, 1, "h", 2)),
        ("v", moves.CastVote(P1, 1, "B", doubled=True)),
        ("v", moves.Join(99, "Late")),
        ("v", moves.Unreachable(P1)),
        ("v", moves.ComeBack(P1)),
        ("v", moves.Pause()),
        ("v", moves.Resume(P1)),
        ("v", moves.TimePassed()),
    ],
)
def test_a_move_made_twice_gives_back_the_same_object(phase, move):
    game = started().until(phase).do(move).game
    assert apply(game, move, NOON + 5).game is game


def test_no_card_comes_twice_until_the_deck_is_empty_and_then_the_discards_come_back():
    table, played = started(cards=48), []
    while table.game.pile.stock:
        played += table.until("v").view.a + table.view.candidates
        table.finish_round()
    assert sorted(played) == members(table.game.pile.discards)
    assert len(played) == 24
    table.finish_round()
    assert (len(members(table.game.pile.stock)), table.game.pile.discards) == (24, 0)
    assert every_card(table.game) == list(range(1, 49))


def test_the_fewest_cards_allowed_are_enough_for_both_sides_to_come_from_the_deck():
    view = started(3, cards=22, rules=(HouseRule.TWO_FOR_ONE,)).time_out().time_out().view
    assert len({*view.a, *view.b}) == 4


def test_a_full_table_of_24_plays_two_for_one_through_a_reshuffle():
    table = started(24, cards=150, decks=("party",), rules=(HouseRule.TWO_FOR_ONE,)).finish_round()
    assert len(table.until("b").view.candidates) == 46
    assert every_card(table.game) == list(range(1, 151))


def test_asking_for_a_seat_is_refused_as_joining_is_and_seats_nobody():
    table = lobby(15).wait(60).do(moves.AskForSeat(99))
    assert (len(table.game.seats), table.game.touched) == (15, NOON + 60)
    assert table.join(16).refusal(moves.AskForSeat(99)).reason is Reason.TABLE_FULL


def test_a_finished_game_takes_a_new_name_and_nothing_else():
    table = started().do(moves.End()).wait(60)
    ended = table.game
    assert table.do(moves.Rename(P1, "Nobody")).seat(P1).name == "Nobody"
    assert table.do(moves.Rename(P1, ended.seat(P1).name)).game == ended
    assert table.refusal(moves.StopWaiting(P1)).reason is Reason.GAME_OVER
