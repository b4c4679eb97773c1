"""Failures that a test orders, and calls that are slow."""

import pytest

from infra.simulator.api.faults import NO_ANSWER, Fault
from infra.simulator.telegram import Telegram


@pytest.fixture
def telegram(clock):
    return Telegram(lambda: clock.now, sleep=lambda seconds: setattr(clock, "now", clock.now + seconds))


def test_an_ordered_fault_hits_only_its_calls_and_is_logged(telegram, send, ana, group):
    telegram.faults.add(Fault("429", retry_after=9), method="sendMessage", chat=group.id, skip=1, times=2)
    for chat in (group, ana, group, group, group):
        send(chat.id)
    assert [call.status for call in telegram.calls] == [200, 200, 429, 429, 200]
    assert len(group.messages) == 2


def test_a_callback_can_decide_the_faults(telegram):
    telegram.faults.decide = lambda method, params: Fault("timeout") if method == "getMe" else None
    assert [telegram.call(method)[0] for method in ("getMe", "getUpdates")] == [NO_ANSWER, 200]


@pytest.mark.parametrize(
    ("kind", "prefix"), [("400", "Bad Request"), ("403", "Forbidden"), ("404", "Not Found")]
)
def test_an_error_can_have_any_wording(telegram, send, ana, kind, prefix):
    telegram.faults.add(Fault(kind, description="NEVER_SEEN"))
    assert (send(ana.id), ana.chat.messages) == (f"{kind} {prefix}: NEVER_SEEN", [])


def test_a_method_is_not_found_if_it_is_unknown_or_ordered_to_be(telegram, call):
    telegram.faults.add(Fault("404"), method="getMe")
    assert call("sendPigeon") == call("getMe") == "404 Not Found: method not found"


@pytest.mark.parametrize(("after_acting", "sent_after"), [(False, 7), (True, 0)])
def test_a_slow_call_moves_the_clock_and_succeeds(telegram, clock, send, ana, after_acting, sent_after):
    began = clock.now
    telegram.faults.add(Fault("slow", after_acting, seconds=7))
    assert send(ana.id) == "200"
    (message,) = ana.chat.messages
    assert (clock.now - began, message.at - began, telegram.calls[-1].waited) == (7, sent_after, 7)


def test_a_slow_call_cannot_be_ordered_without_a_clock_to_move():
    with pytest.raises(ValueError, match="sleep="):
        Telegram().faults.add(Fault("slow"))


def test_a_flood_wait_of_up_to_8_seconds_is_a_slow_call_and_a_longer_one_a_429(telegram, clock, send, group):
    telegram.rate_limits, began = True, clock.now
    assert {send(group.id) for _ in range(20)} == {"200"}
    assert [call.waited for call in telegram.calls] == [0] * 5 + [1] * 15
    clock.now = began + 51
    assert send(group.id) == "429 Too Many Requests: retry after 9"
    clock.now += 1
    assert (send(group.id), clock.now - began, len(group.messages)) == ("200", 60, 21)
