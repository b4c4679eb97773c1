"""A small version of each load row of `make bench`."""

import pytest

from handlers.games import allowance, budget
from handlers.storage.allowance import Tier
from tests.load import abuse, cases
from tests.load.hosts import Lambda, Run

both_hosts = pytest.mark.parametrize("kind", [Run, Lambda])


@pytest.fixture
def smaller(monkeypatch):
    """Shrinks Telegram's allowance, so that fewer games fill it."""

    def shrink(by):
        monkeypatch.setattr("infra.simulator.api.limits.CALLS_A_SECOND", 30 // by)
        for name in ("CALLS_A_SECOND", "KEPT_FROM_COSMETIC"):
            monkeypatch.setattr(allowance, name, getattr(allowance, name) // by)
        monkeypatch.setattr(allowance, "FULL_LOAD", allowance.FULL_LOAD / by)
        monkeypatch.setattr(allowance, "SHARES", {Tier.REPLY: 1.5 / by, Tier.SIDE: 1.5 / by})

    return shrink


def test_a_fifth_of_a_hundred_games_on_a_fifth_of_the_allowance_wait_little_and_cost_little_more(smaller):
    """A table's turns take five times as long to go out, so couriers sleep more than at full size."""
    alone = cases.games_at_once(Lambda, 1, 3)
    smaller(5)
    played = cases.games_at_once(Lambda, 20, 1)
    assert max(played.turn, played.reveal) <= 5
    assert played.refused_a_call <= 0.1
    assert played.cost_a_tap <= 1.6 * alone.cost_a_tap


@both_hosts
def test_in_an_overload_no_turn_times_out_unsent_and_telegram_refuses_little(smaller, kind):
    smaller(30)
    played = cases.games_at_once(kind, 8, 1, over=0, fast=True, restless=True)
    assert played.turn > 30, "It was no overload"
    assert played.timed_out_unsent == 0
    assert played.refused_a_call <= 0.1


def test_once_it_eases_every_chat_is_right(smaller):
    smaller(5)
    assert cases.calls_left_once_it_eases(Run, 10) == []


def test_a_full_bot_turns_new_games_away_and_says_so(smaller):
    smaller(30)
    on, refused, told, _ = cases.opening_games(Run, 7, every=2)
    assert on >= 100 // 30
    assert told == refused > 0


@both_hosts
def test_a_game_does_not_wait_behind_private_commands(smaller, kind):
    smaller(2)
    wait, answered_a_second = cases.behind_private_commands(kind, 500, rounds=1)
    assert wait <= 5
    assert answered_a_second >= 12


def test_one_answer_serves_a_crowd_and_its_work_does_not_grow():
    answers, wait, read = cases.a_crowd_asks(Run, 200)
    assert (len(answers), wait <= 15, read < 20) == (1, True, True)


def test_a_crowd_that_needs_an_answer_each_gets_them_together_and_a_player_goes_first():
    answers, wait, read = cases.a_crowd_asks(Run, 90, "/nextgame")
    assert all(any(f"Fan {place}," in answer.text for answer in answers) for place in range(90))
    assert (wait <= 15, read < 90 * 40) == (True, True)


@both_hosts
def test_a_slow_telegram_is_still_sent_25_calls_a_second(kind):
    assert cases.calls_a_second(kind, round_trip=2) >= 25


def test_a_slow_chat_holds_the_other_lanes_of_its_batch_for_two_seconds_at_most():
    assert cases.held_by_a_slow_chat(8) <= 2


@pytest.mark.parametrize("habit", abuse.PESTS)
def test_whatever_one_account_sends_it_is_asked_to_slow_down_and_then_costs_next_to_nothing(
    monkeypatch, habit
):
    monkeypatch.setattr(budget, "AT_ONCE", 300)
    monkeypatch.setattr(budget, "STORED_EVERY", 100)
    seconds = 150
    bill, was_told = abuse.one_account(habit, seconds, cards=300)
    assert was_told or habit == "removes the bot and adds it"
    assert bill <= 0.0005 + 0.5 * seconds / 86_400


def test_a_record_stops_growing_as_people_come_and_go():
    early, late = abuse.record_sizes_as_people_come_and_go((30, 90))
    assert late <= 1.05 * early
