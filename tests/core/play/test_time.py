"""Deadlines, reminders, skips, pauses and idle games."""

import pytest

from core import moves
from core.play import clock
from core.refusals import Reason
from core.state.game import Ending
from core.state.options import HouseRule, Pace
from core.state.reveal import Verdict
from core.visibility import seat_view
from tests.support.games import NEWCOMER, NOON, P1, P2, P3, J, lobby, started

MINUTE, HOUR = 60, 3600
TWO_FOR_ONE = (HouseRule.TWO_FOR_ONE,)


@pytest.mark.parametrize(
    ("pace", "card", "vote"),
    [
        (Pace.FAST, 30, 45),
        (Pace.NORMAL, 90, 2 * MINUTE),
        (Pace.RELAXED, 30 * MINUTE, 30 * MINUTE),
        (Pace.SLOW, 12 * HOUR, 12 * HOUR),
    ],
)
def test_each_phase_gets_its_paces_full_time(pace, card, vote):
    table = started(pace=pace)
    for phase, seconds in zip("ahbv", (card, card, card, vote), strict=True):
        assert table.until(phase).time_left == seconds
        assert table.wait(seconds - 1).phase == phase
    assert table.wait(1).number == 2


def test_an_untimed_game_has_no_deadline_and_no_reminder():
    table = started(pace=Pace.UNTIMED)
    game = table.game
    assert game.round.wait.deadline is None
    assert table.wait(47 * HOUR).game is game


@pytest.mark.parametrize(
    ("pace", "phase", "left"),
    [(Pace.NORMAL, "h", 30), (Pace.NORMAL, "v", 40), (Pace.RELAXED, "a", 600), (Pace.SLOW, "b", 4 * HOUR)],
)
def test_a_reminder_comes_once_with_a_third_of_the_time_left(pace, phase, left):
    table = started(pace=pace).until(phase)
    assert not table.wait(table.time_left - left - 1).game.round.wait.reminded
    assert table.wait(1).game.round.wait.reminded
    assert clock.alarm(table.game) == table.now + left


def test_a_fast_game_has_no_reminder():
    table = started(pace=Pace.FAST)
    assert clock.alarm(table.game) == NOON + 30
    assert not table.wait(29).game.round.wait.reminded


def test_when_time_runs_out_for_a_it_comes_from_the_deck():
    table = started()
    hand = table.seat(J).hand
    assert len(table.time_out().view.a) == 1
    assert table.seat(J).hand == hand


def test_when_time_runs_out_for_the_second_a_card_the_first_stays():
    table = started(rules=TWO_FOR_ONE)
    hand = table.seat(J).hand
    first, second = table.pick(J, 3).time_out().view.a
    assert first == hand[3]
    assert second not in hand


def test_a_late_picker_hands_in_nothing_but_still_votes():
    table = started().until("h").pick(P1, 0).pick(P2, 0).time_out()
    assert (len(table.view.candidates), len(table.seat(P3).hand)) == (2, 6)
    assert P3 in table.until("v").awaited


def test_a_late_pickers_first_card_of_two_stays_in():
    table = started(rules=TWO_FOR_ONE).until("h").pick(P1, 0, 1).pick(P2, 0).time_out()
    assert (table.phase, len(table.view.candidates)) == ("b", 3)


def test_a_lone_candidate_is_picked_without_asking():
    table = started().until("h").pick(P2, 0).time_out()
    assert (table.phase, table.view.b) == ("v", seat_view(table.game, P2).handed_in)


def test_missing_b_cards_come_from_the_deck_and_earn_nobody_a_point():
    table = started(3, rules=TWO_FOR_ONE).until("h").pick(P2, 0).time_out().vote({P1: "A", P2: "B"})
    assert [candidate.owner for candidate in table.game.last.b] == [P2, None]
    assert table.scores == {J: 3, P1: 0, P2: 1}


def test_when_time_runs_out_for_b_it_is_drawn_from_the_candidates():
    tables = [started(seed=str(seed)).until("b").time_out() for seed in range(20)]
    assert {table.view.candidates.index(*table.view.b) for table in tables} == {0, 1, 2}


def test_when_time_runs_out_for_the_second_b_card_the_first_stays():
    view = started(rules=TWO_FOR_ONE).until("b").pick(J, 4).time_out().view
    assert view.b[0] == view.candidates[4]
    assert view.b[1] in set(view.candidates) - {view.b[0]}


def test_late_voters_abstain_and_the_votes_cast_are_scored():
    reveal = started().score_round({P1: "A", P2: "A"})
    assert (reveal.abstained, reveal.totals) == ([P3], {J: -2, P1: 2, P2: 1, P3: 0})


def test_with_fewer_than_two_pickers_votes_only_the_point_for_b_counts():
    table = started(rules=(HouseRule.ODDS_FOR_EVEN, HouseRule.DRINK_UP))
    reveal = table.score_round({J: "A", P2: "B*"})
    assert (reveal.result.verdict, reveal.result.drinks) == (Verdict.VOID, [])
    assert table.scores == {J: 0, P1: 1, P2: 0, P3: 0}
    assert table.seat(P2).doubledown


def test_after_an_outage_one_phase_times_out_and_the_next_gets_its_full_time():
    table = started().wait(5 * HOUR).wait(0)
    assert (table.number, table.phase, table.time_left) == (1, "h", 90)


def test_time_for_which_telegram_kept_a_turn_does_not_count():
    table = started().until("h").wait(20).do(moves.TurnDelayed(1, "h", until=NOON + 50))
    assert table.wait(30).time_left == 90
    assert not table.wait(59).game.round.wait.reminded


def test_a_delay_never_shortens_a_phase():
    table = started().do(moves.TurnDelayed(1, "a", until=NOON + 50))
    assert table.do(moves.TurnDelayed(1, "a", until=NOON + 10)).time_left == 140


@pytest.mark.parametrize(("number", "phase"), [(1, "a"), (2, "h")])
def test_a_delay_to_another_phase_changes_nothing(number, phase):
    assert started().until("h").do(moves.TurnDelayed(number, phase, until=NOON + 50)).time_left == 90


def test_delays_add_at_most_an_hour_to_a_phase():
    table = started()
    while table.phase == "a" and table.now < NOON + 2 * HOUR:
        table.do(moves.TurnDelayed(1, "a", until=table.now + MINUTE)).wait(30)
    assert table.now == NOON + HOUR + 90


def test_a_delay_gives_an_untimed_game_no_deadline():
    table = started(pace=Pace.UNTIMED).do(moves.TurnDelayed(1, "a", until=NOON + 50))
    assert table.game.round.wait.deadline is None


@pytest.mark.parametrize("phase", "ahbv")
def test_a_skip_ends_the_wait_as_if_time_had_run_out(phase):
    skipped, timed_out = started().until(phase).skip(), started().until(phase).time_out()
    assert (skipped.view, skipped.scores) == (timed_out.view, timed_out.scores)


def test_the_same_skip_twice_skips_once():
    assert started().skip().refusal(moves.Skip(1, "a")).reason is Reason.TURN_OVER


def test_a_pause_stops_the_clock_until_any_player_resumes_it_with_the_full_time():
    table = started().wait(20).do(moves.Pause()).wait(HOUR).do(moves.Pause()).wait(HOUR)
    assert table.refusal(moves.Resume(NEWCOMER)).reason is Reason.NOT_PLAYING
    assert (table.do(moves.Resume(P3)).phase, table.time_left) == ("a", 90)


def test_a_phase_that_opens_during_a_pause_gets_its_full_time_afterwards():
    table = started().do(moves.Pause()).wait(HOUR).pick(J, 0).wait(HOUR).do(moves.Resume(J))
    assert (table.phase, table.time_left) == ("h", 90)


def test_a_lobby_cannot_be_paused():
    assert lobby().refusal(moves.Pause()).reason is Reason.NOT_STARTED


IDLE = {
    "lobby": lobby,
    "paused": lambda: started().do(moves.Pause()),
    "short-handed": lambda: started(3).leave(P2).finish_round(),
    "untimed": lambda: started(pace=Pace.UNTIMED),
}


@pytest.mark.parametrize("kind", IDLE)
def test_a_game_that_nobody_touches_for_48_hours_is_closed(kind):
    table = IDLE[kind]()
    assert table.wait(48 * HOUR - 1).game.ending is None
    assert table.wait(1).game.ending is Ending.IDLE
    assert clock.alarm(table.game) is None


def test_a_players_move_starts_the_48_hours_again_and_a_block_does_not():
    table = started(pace=Pace.UNTIMED).wait(40 * HOUR).pick(J, 0).wait(40 * HOUR).block(P3)
    assert clock.alarm(table.game) == NOON + 88 * HOUR


def test_a_slow_game_is_not_idle_while_its_clock_runs_and_its_48_hours_count_from_the_pause():
    table = started(pace=Pace.SLOW)
    while table.game.round:
        table.time_out()
    assert table.now > NOON + 48 * HOUR
    assert clock.alarm(table.game) == table.now + 48 * HOUR
