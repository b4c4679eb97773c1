"""How the courier and the clock treat a batch from SQS, whatever its messages mean."""

import asyncio
from contextlib import closing
from types import SimpleNamespace

import pytest

from handlers.lambdas.clock import ClockFunction
from handlers.lambdas.courier import CourierFunction
from handlers.lambdas.lanes import RESERVE_MILLIS
from infra.queue.base import Unprocessable
from infra.queue.retries import MAX_ATTEMPTS
from infra.store.base import StoreUnavailable
from infra.telegram.errors import BadToken


@pytest.fixture
def consumer(monkeypatch):
    """Records each attempt. A body in `errors` fails, and the bodies "meet" wait for each other."""
    consumer = SimpleNamespace(seen=[], errors={}, meeting=asyncio.Barrier(2))

    def ring(services, body):
        consumer.seen.append(body)
        if body in consumer.errors:
            raise consumer.errors[body]

    async def deliver(self, body):
        if body == "meet":
            await asyncio.wait_for(consumer.meeting.wait(), 20)
        ring(None, body)

    monkeypatch.setattr("handlers.lambdas.clock.ring", ring)
    monkeypatch.setattr("handlers.courier.courier.Courier.deliver", deliver)
    return consumer


@pytest.fixture
def delays():
    return []


@pytest.fixture
def courier(services, telegram, consumer, delays, monkeypatch):
    def at_once(source, receipt, delay, really=services.queue.deliver_again):
        delays.append(delay)
        really(source, receipt, 0)

    monkeypatch.setattr(services.queue, "deliver_again", at_once)
    with closing(
        CourierFunction(services, "http://127.0.0.1:9", lambda: telegram.token, services.queue)
    ) as courier:
        yield courier


@pytest.fixture
def send(services):
    def send(**lanes):
        for lane, bodies in lanes.items():
            for body in bodies.split():
                services.queue.send(lane, body)

    return send


def bodies(aws, url):
    return [record["body"] for record in aws.receive(url)]


def test_twins_are_handled_once_in_each_lane(aws, stack, courier, consumer, send):
    send(g1="wake reply wake wake", g2="wake")
    assert aws.invoke(stack.courier_url, courier) == 5
    assert sorted(consumer.seen) == ["reply", "wake", "wake"]
    assert bodies(aws, stack.courier_url) == []


def test_lanes_are_worked_at_once(aws, stack, courier, consumer, send):
    send(g1="meet", g2="meet")
    aws.invoke(stack.courier_url, courier)
    assert consumer.seen == ["meet", "meet"]


def test_a_slow_lane_does_not_hold_the_rest_of_its_batch(aws, stack, courier, consumer, send, monkeypatch):
    def let_the_slow_lane_end(*receipt, really=courier._queue.delete):
        really(*receipt)
        send(g2="next")
        let_through.extend(bodies(aws, stack.courier_url))
        ending.append(asyncio.ensure_future(consumer.meeting.wait()))

    let_through, ending = [], []
    monkeypatch.setattr("handlers.lambdas.lanes.LONGEST_HOLD", 0)
    monkeypatch.setattr(courier._queue, "delete", let_the_slow_lane_end)
    send(g1="meet", g2="quick")
    aws.invoke(stack.courier_url, courier)
    assert (let_through, consumer.seen) == (["next"], ["quick", "meet"])


def test_a_failure_returns_itself_and_the_rest_of_its_own_lane_in_order(aws, stack, courier, consumer, send):
    consumer.errors["bad"] = OSError()
    send(g1="first bad last", g2="other")
    aws.invoke(stack.courier_url, courier)
    assert sorted(consumer.seen) == ["bad", "first", "other"]
    assert bodies(aws, stack.courier_url) == ["bad", "last"]


@pytest.mark.parametrize(("error", "attempts"), [(Unprocessable("?"), 1), (KeyError(), MAX_ATTEMPTS)])
def test_a_hopeless_message_is_buried_alone(aws, stack, courier, consumer, send, error, attempts):
    consumer.errors["bad"] = error
    send(g1="bad good")
    for _ in range(attempts):
        aws.invoke(stack.courier_url, courier)
    assert consumer.seen == ["bad"] * attempts + ["good"]
    assert (bodies(aws, stack.courier_url), bodies(aws, stack.dead_letter_url)) == ([], ["bad"])


@pytest.mark.parametrize("outage", [StoreUnavailable(), BadToken()])
def test_an_outage_backs_off_and_buries_nothing(aws, stack, courier, consumer, send, delays, outage):
    consumer.errors["wake"] = outage
    send(g1="wake")
    for _ in range(7):
        aws.invoke(stack.courier_url, courier)
    assert delays == [1, 3, 9, 27, 81, 243, 300]
    assert bodies(aws, stack.dead_letter_url) == []


def test_a_message_that_cannot_be_buried_or_hurried_is_still_reported(aws, stack, courier, consumer, send):
    consumer.errors["bad"] = Unprocessable("?")
    send(g1="bad")
    aws.fail("SendMessage", "RequestThrottled")
    aws.fail("ChangeMessageVisibility", "RequestThrottled")
    [record] = aws.receive(stack.courier_url)
    assert courier({"Records": [record]}) == {"batchItemFailures": [{"itemIdentifier": record["messageId"]}]}


def test_a_batch_that_is_short_of_time_gives_back_what_it_has_not_begun(aws, stack, courier, consumer, send):
    send(g1="first second")
    context = SimpleNamespace(get_remaining_time_in_millis=lambda: RESERVE_MILLIS - 1)
    aws.invoke(stack.courier_url, lambda event, _: courier(event, context))
    assert (consumer.seen, bodies(aws, stack.courier_url)) == (["first"], ["second"])


def test_the_clock_retries_only_the_timer_that_failed(aws, stack, services, consumer):
    consumer.errors = {"busy": StoreUnavailable(), "bad": Unprocessable("?")}
    for body in ("busy", "bad", "good"):
        services.queue.send_later(body, 0)
    records = aws.receive(stack.timer_url)
    report = ClockFunction(services)({"Records": records})
    [busy] = [record["messageId"] for record in records if record["body"] == "busy"]
    assert report == {"batchItemFailures": [{"itemIdentifier": busy}]}
    assert (len(consumer.seen), bodies(aws, stack.dead_letter_url)) == (3, ["bad"])
