"""The break after a reveal, and the locked table."""

import pytest

from core import moves
from core.play import clock
from core.refusals import Reason
from core.state.game import Ending
from core.state.options import Break, HouseRule, Pace
from tests.support.games import NEWCOMER, P1, P2, P3, J, started


def on_a_break(people=4, break_length=Break.SHORT, **options):
    return started(people, break_length=break_length, **options).finish_round()


@pytest.mark.parametrize(
    ("break_length", "pace", "seconds"),
    [
        (Break.SHORT, Pace.NORMAL, 20),
        (Break.SHORT, Pace.FAST, 10),
        (Break.SHORT, Pace.UNTIMED, 20),
        (Break.MINUTE, Pace.FAST, 60),
    ],
)
def test_nobody_is_awaited_until_the_break_is_over_and_the_next_turn_has_its_full_time(
    break_length, pace, seconds
):
    table = on_a_break(break_length=break_length, pace=pace)
    assert clock.alarm(table.game) == table.now + seconds
    assert (table.wait(seconds - 1).awaited, table.game.short_handed) == ([], False)
    assert (table.wait(1).number, table.awaited) == (2, [P1])
    assert table.game.round.wait.opened == table.now


def test_there_is_none_when_it_is_off_or_the_game_is_won():
    assert on_a_break(break_length=Break.OFF).number == 2
    won = started(break_length=Break.SHORT).give_scores({P1: 20}).finish_round().game
    assert (won.ending, won.break_until) == (Ending.WON, None)


@pytest.mark.parametrize("who", [J, P1])
def test_the_host_or_the_next_judge_can_end_it(who):
    assert on_a_break().do(moves.EndBreak(who, 1)).number == 2


@pytest.mark.parametrize("who", [P2, NEWCOMER])
def test_nobody_else_can(who):
    assert on_a_break().refusal(moves.EndBreak(who, 1)).reason is Reason.NOT_YOUR_BREAK


def test_an_earlier_reveals_button_does_not_end_a_later_break():
    table = on_a_break().wait(20)
    assert table.refusal(moves.EndBreak(J, 1)).reason is Reason.BREAK_OVER
    assert table.finish_round().refusal(moves.EndBreak(J, 1)).reason is Reason.BREAK_OVER


def test_people_come_and_go_during_it_and_the_next_judge_follows():
    table = on_a_break().join(NEWCOMER).leave(P1)
    assert table.game.next_judge == P2
    assert (table.wait(20).judge, table.game.pickers()) == (P2, [J, P3, NEWCOMER])


def test_a_table_that_is_short_at_its_end_pauses_only_then():
    table = on_a_break(3).leave(P2)
    assert (table.game.next_judge, table.game.short_handed) == (None, False)
    assert table.wait(20).game.short_handed
    assert table.join(NEWCOMER).number == 2


def test_a_pause_holds_it_and_resuming_ends_it():
    table = on_a_break().do(moves.Pause())
    assert table.wait(3600).game.round is None
    assert table.refusal(moves.EndBreak(J, 1)).reason is Reason.PAUSED
    assert table.do(moves.Resume(P2)).number == 2


def test_a_locked_table_seats_nobody_new_but_takes_its_own_back():
    table = started().do(moves.Lock(True)).leave(P3).block(P2)
    assert table.refusal(moves.Join(NEWCOMER, "Zed")).reason is Reason.TABLE_LOCKED
    assert table.refusal(moves.AskForSeat(NEWCOMER)).reason is Reason.TABLE_LOCKED
    assert table.join(P3).join(P2).game.has_enough_players
    assert table.do(moves.Lock(False)).join(NEWCOMER).game.is_present(NEWCOMER)


@pytest.mark.parametrize(
    ("people", "rules", "can_tie"),
    [(5, (), True), (6, (), False), (6, (HouseRule.ODDS_FOR_EVEN,), True)],
)
def test_a_round_knows_whether_it_can_tie_and_a_leaver_changes_that(people, rules, can_tie):
    table = started(people, rules=rules)
    assert (table.until("b").view.can_tie, table.until("v").view.can_tie) == (can_tie, can_tie)
    assert table.leave(P1).view.can_tie is not can_tie
