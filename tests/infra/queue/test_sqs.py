import pytest

from infra.queue.base import MAX_DELAY, QueueUnavailable
from infra.queue.sqs import SqsQueue


@pytest.fixture
def queue(aws, stack):
    return SqsQueue(aws.client("sqs"), stack.courier_url, stack.timer_url, stack.dead_letter_url)


def bodies(records):
    return [record["body"] for record in records]


def test_a_repeated_wake_is_delivered_again_in_its_lane(aws, stack, queue):
    for body in ("wake", "reply", "wake"):
        queue.send("g1", body)
    records = aws.receive(stack.courier_url)
    assert bodies(records) == ["wake", "reply", "wake"]
    assert {record["attributes"]["MessageGroupId"] for record in records} == {"g1"}


def test_a_timer_is_hidden_until_it_is_due(aws, stack, queue):
    queue.send_later("later", MAX_DELAY)
    queue.send_later("now", 0)
    assert bodies(aws.receive(stack.timer_url)) == ["now"]


@pytest.mark.parametrize("delay", [-1, MAX_DELAY + 1])
def test_a_delay_that_sqs_cannot_keep_is_a_mistake(queue, delay):
    with pytest.raises(ValueError, match="delay"):
        queue.send_later("x", delay)


def test_dead_letters_do_not_hide_one_another(aws, stack, queue):
    queue.bury("same")
    assert bodies(aws.receive(stack.dead_letter_url)) == ["same"]
    queue.bury("same")
    assert bodies(aws.receive(stack.dead_letter_url)) == ["same"]


def test_characters_that_sqs_refuses_are_replaced(aws, stack, queue):
    queue.send("g1", "Ana\uffff\x00\ud800 🍄\n")
    assert bodies(aws.receive(stack.courier_url)) == ["Ana\ufffd\ufffd\ufffd 🍄\n"]


def test_a_failed_message_can_be_brought_back_early(aws, stack, queue):
    queue.send("g1", "wake")
    [record] = aws.receive(stack.courier_url)
    assert aws.receive(stack.courier_url) == []
    queue.deliver_again("", record["receiptHandle"], 0)
    assert bodies(aws.receive(stack.courier_url)) == ["wake"]


@pytest.mark.parametrize(
    ("code", "meaning"),
    [
        ("RequestThrottled", QueueUnavailable),
        ("QueueDoesNotExist", QueueUnavailable),
        ("InvalidMessageContents", ValueError),
    ],
)
def test_a_failed_send_says_whether_to_try_again(aws, queue, code, meaning):
    aws.fail("SendMessage", code)
    with pytest.raises(meaning):
        queue.send("g1", "wake")


def test_a_queue_without_a_url_is_named(aws):
    with pytest.raises(QueueUnavailable, match="timer queue"):
        SqsQueue(aws.client("sqs")).send_later("x", 1)
