"""A tap that meets a throttle at AWS, on the webhook's own boto3 clients.

"Add stand-in" is the tap, because it would show if it counted twice.
"""

import json
import time

import pytest

from handlers.lambdas import webhook
from infra.aws import ATTEMPTS
from infra.simulator.telegram import Telegram
from tests.support.events import url_event

pytestmark = pytest.mark.usefixtures("deployed")

THROTTLES = [
    ("GetItem", "ThrottlingException"),
    ("PutItem", "ProvisionedThroughputExceededException"),
    ("PutItem", "RequestLimitExceeded"),
    ("SendMessage", "RequestThrottled"),
]


@pytest.fixture
def telegram():
    return Telegram(time.time)  # As the entry points' own clock is.


@pytest.fixture
def tap(aws, telegram, ana, settle):
    """Made in a lobby, and not yet delivered."""
    group = telegram.group("Friends", [ana])
    ana.say(group, "/newgame")
    settle()
    tap = ana.tap(group.find("Who's in?"), "Add stand-in")
    telegram.take_updates()
    aws.calls.clear()
    return tap


@pytest.fixture
def stand_ins(telegram, settle):
    """How many the lobby shows, once the courier has done what it was woken for."""

    def stand_ins():
        settle()
        [group] = [chat for chat in telegram.chats.values() if chat.id < 0]
        return group.find("Who's in?").text.count("🤖")

    return stand_ins


def deliver(tap):
    return webhook.handler(url_event(tap.update), None)


@pytest.mark.parametrize(("action", "code"), THROTTLES)
def test_a_throttled_call_is_made_again_and_the_tap_counts_once(aws, tap, stand_ins, action, code):
    aws.fail(action, code)
    response = deliver(tap)
    assert response["statusCode"] == 200
    assert json.loads(response["body"])["callback_query_id"] == tap.id
    throttled, again, *_ = (call.request for call in aws.calls if call.action == action)
    assert again == throttled
    assert stand_ins() == 1


@pytest.mark.parametrize(("action", "code"), THROTTLES)
def test_a_lasting_throttle_gets_503_and_telegrams_repeat_counts_once(aws, tap, stand_ins, action, code):
    aws.fail(action, code, times=ATTEMPTS)
    assert [deliver(tap)["statusCode"] for _ in range(2)] == [503, 200]
    assert stand_ins() == 1


def test_a_write_whose_reply_was_lost_gets_503_and_telegrams_repeat_counts_once(aws, tap, stand_ins):
    aws.fail("PutItem", "InternalServerError", 500, after_acting=True)
    assert [deliver(tap)["statusCode"] for _ in range(2)] == [503, 200]
    assert stand_ins() == 1


def test_a_race_lost_after_a_throttle_gets_503_and_telegrams_repeat_counts_once(aws, tap, stand_ins):
    """The store cannot tell it from the write above, since boto3 does not say why it tried again."""
    aws.fail("PutItem", "ThrottlingException")
    aws.fail("PutItem", "ConditionalCheckFailedException")
    assert [deliver(tap)["statusCode"] for _ in range(2)] == [503, 200]
    assert stand_ins() == 1
