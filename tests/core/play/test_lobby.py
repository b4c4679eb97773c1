"""Taking seats, starting, and who may run a game."""

import pytest

from core import moves
from core.play.rights import may_end, may_skip
from core.refusals import Reason
from core.state.game import Ending
from core.state.options import HouseRule, Options, Pace
from tests.support.games import NEWCOMER, NOON, P1, P2, P3, STAND_IN, J, lobby, pile, started

START = moves.Start(J, pile(200))


def test_seats_are_in_order_of_joining_and_joining_twice_is_joining_once():
    assert list(lobby(2).join(9).join(P1).join(5).scores) == [J, P1, 9, 5]


@pytest.mark.parametrize(
    ("decks", "seats"), [(("classic",), 16), (("custom",), 16), (("family", "party"), 24)]
)
def test_a_table_seats_16_or_24_with_the_party_deck(decks, seats):
    refused = lobby(seats, decks=decks).refusal(moves.Join(NEWCOMER, "Late"))
    assert (refused.reason, refused.numbers) == (Reason.TABLE_FULL, {"seats": seats})


def test_the_party_deck_cannot_be_dropped_from_under_a_big_table():
    refused = lobby(17, decks=("party",)).refusal(moves.Configure(Options()))
    assert (refused.reason, refused.numbers) == (Reason.TOO_MANY_PLAYERS, {"players": 17, "seats": 16})


def test_options_change_only_in_the_lobby():
    change = moves.Configure(Options(target=5))
    assert lobby().do(change).game.options.target == 5
    assert started().refusal(change).reason is Reason.ALREADY_STARTED


def test_the_defaults_are_the_printed_game_at_the_normal_pace():
    assert Options() == Options(target=15, pace=Pace.NORMAL, decks=("classic", "friends", "custom"), rules=())


def test_family_options_have_no_adult_deck_and_no_drinking():
    options = Options(decks=("classic", "party", "custom"), rules=tuple(HouseRule)).for_family()
    assert options.decks == ("family", "custom")
    assert set(HouseRule) - set(options.rules) == {HouseRule.ONE_SHOT, HouseRule.DRINK_UP}


def test_a_game_needs_three_seats():
    refused = lobby(2).refusal(START)
    assert (refused.reason, refused.numbers) == (Reason.TOO_FEW_PLAYERS, {"needed": 3})


def test_any_player_starts_the_game_once():
    table = lobby()
    assert table.refusal(moves.Start(NEWCOMER, pile(200))).reason is Reason.NOT_PLAYING
    assert table.do(moves.Start(P3, pile(200))).refusal(START).reason is Reason.ALREADY_STARTED


def test_a_start_needs_six_cards_a_seat_plus_four():
    refused = lobby(4).refusal(moves.Start(J, pile(27)))
    assert (refused.reason, refused.numbers) == (
        Reason.TOO_FEW_CARDS,
        {"seats": 4, "needed": 28, "cards": 27},
    )
    assert started(4, cards=28).number == 1


def test_a_join_needs_six_cards_a_seat_plus_four():
    refused = started(4, cards=33).refusal(moves.Join(NEWCOMER, "Late"))
    assert (refused.reason, refused.numbers) == (
        Reason.TOO_FEW_CARDS,
        {"seats": 5, "needed": 34, "cards": 33},
    )
    assert len(started(4, cards=34).join(NEWCOMER).seat(NEWCOMER).hand) == 6


def test_leaving_a_lobby_or_blocking_the_bot_there_frees_the_seat():
    assert list(lobby().leave(P1).block(P2).join(P1).scores) == [J, P3, P1]


@pytest.mark.parametrize("make", [lobby, started])
def test_when_the_host_leaves_the_next_person_is_host(make):
    table = make(1, stand_ins=2).join(P1).join(P2)
    assert table.leave(J).game.host == P1
    assert table.join(J).game.host == P1


def test_the_host_hands_over_to_someone_who_is_playing_before_someone_who_is_away():
    assert started(5).block(P1).leave(J).game.host == P2


def test_a_stand_in_is_never_host_so_the_next_person_to_come_is():
    table = started(1, stand_ins=2).leave(J)
    assert table.game.host is None
    assert table.join(NEWCOMER).game.host == NEWCOMER


def test_a_host_who_never_took_a_seat_hands_over_at_the_start():
    table = lobby(0).join(P1).join(P2).join(P3)
    assert table.game.host == J
    assert table.do(moves.Start(P2, pile(200))).game.host == P1


@pytest.mark.parametrize("make", [lobby, started])
def test_someone_kicked_stays_out_of_that_game(make):
    table = make(5).do(moves.Kick(P2))
    assert not table.game.is_present(P2)
    assert table.refusal(moves.Join(P2, "Again")).reason is Reason.KICKED
    assert table.refusal(moves.ComeBack(P2)).reason is Reason.NOT_PLAYING
    assert table.refusal(moves.Kick(NEWCOMER)).reason is Reason.NO_SUCH_PLAYER


def test_kicking_a_stand_in_does_not_bar_the_next():
    assert len(lobby(2, stand_ins=1).do(moves.Kick(STAND_IN)).do(moves.AddStandIn()).game.active()) == 3


def test_the_last_stand_in_added_is_the_first_removed():
    table = lobby(1, stand_ins=2).do(moves.RemoveStandIn())
    assert list(table.scores) == [J, STAND_IN]
    assert table.do(moves.RemoveStandIn()).refusal(moves.RemoveStandIn()).reason is Reason.NO_STAND_IN


def test_a_game_that_is_ended_has_no_winner_and_keeps_its_scores():
    table = started().give_scores({P1: 9}).until("v").do(moves.End())
    assert (table.game.ending, table.game.winner, table.scores[P1]) == (Ending.STOPPED, None, 9)


@pytest.mark.parametrize(
    ("pace", "who", "after", "allowed"),
    [
        (Pace.SLOW, J, 0, True),
        (Pace.SLOW, P1, 6000, False),
        (Pace.UNTIMED, P1, 599, False),
        (Pace.UNTIMED, P1, 600, True),
        (Pace.UNTIMED, NEWCOMER, 6000, False),
    ],
)
def test_the_host_may_skip_and_in_an_untimed_game_any_player_after_ten_minutes(pace, who, after, allowed):
    assert may_skip(started(pace=pace).game, who, NOON + after) is allowed


def test_the_ten_minutes_count_for_each_phase_and_not_during_a_pause():
    table = started(pace=Pace.UNTIMED).wait(500).pick(J, 0).wait(500).do(moves.Pause()).wait(500)
    assert not may_skip(table.game, P1, table.now)
    table.do(moves.Resume(P1))
    assert [may_skip(table.game, P1, table.now + seconds) for seconds in (99, 100)] == [False, True]


@pytest.mark.parametrize(
    "make", [lobby, lambda: started().do(moves.Pause()), lambda: started(pace=Pace.UNTIMED)]
)
def test_anyone_may_end_a_game_whose_clock_has_stood_for_an_hour(make):
    game = make().game
    assert [may_end(game, NEWCOMER, NOON + seconds) for seconds in (3599, 3600)] == [False, True]


def test_only_the_host_may_end_a_game_whose_clock_is_running():
    game = started(pace=Pace.SLOW).game
    assert [may_end(game, who, NOON + 7200) for who in (J, P1)] == [True, False]


def test_anyone_may_end_a_game_that_everyone_has_left():
    assert may_end(lobby(1).leave(J).game, NEWCOMER, NOON)
