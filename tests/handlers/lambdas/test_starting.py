"""The wake that a cold webhook sends before anything else, and the wiring that is done at import."""

import json
import time

import pytest

from handlers.lambdas import courier, head_start, webhook, while_starting
from handlers.storage.keys import GroupLane, PersonLane
from handlers.storage.queue_messages import Wake
from infra.settings import BadSetting
from infra.simulator.telegram import Telegram
from tests.support.events import url_event


@pytest.fixture
def telegram():
    return Telegram(time.time)  # As the entry points' own clock is.


def tap(data, chat):
    return {"callback_query": {"data": data, "message": {"chat": {"id": chat}}}}


def said(text, chat):
    return {"message": {"text": text, "chat": {"id": chat}}}


@pytest.mark.parametrize(
    ("update", "lane"),
    [
        (tap("v:-5:9f3c01aa:4:B", 7), GroupLane(-5)),
        (tap("join:-5:9f3c01aa:0:", -1005), GroupLane(-5)),  # The group has been upgraded.
        (tap("language:0::0:km", 7), PersonLane(7)),
        (tap("nonsense", -5), GroupLane(-5)),
        (said("/newgame", -5), GroupLane(-5)),
        (said("/help", 7), PersonLane(7)),
        (said("hello", -5), None),
        (said("/help", 10**20), None),
        (said("/help", True), None),
        (said(["/help"], "7"), None),
        ({"callback_query": {"data": "v:-5:9f3c01aa:4:B", "inline_message_id": "x"}}, None),
        ({"inline_query": None}, None),
    ],
)
def test_the_likely_lane_is_the_buttons_group_or_else_the_chat(update, lane):
    assert head_start.likely_lane(update) == lane
    assert not lane or Wake.parse(head_start.wake_for(lane)) == Wake(lane=lane)


def test_only_a_cold_webhooks_first_update_gives_a_head_start(deployed, aws, ana):
    aws.calls.clear()
    for _ in range(2):
        webhook.handler(url_event(ana.tell_bot("/help").update), None)
    assert aws.actions()[0] == "SendMessage"
    assert aws.actions().count("SendMessage") == 3


def test_a_wrong_secret_gives_none(deployed, aws, ana):
    aws.calls.clear()
    assert webhook.handler(url_event(ana.tell_bot("/help").update, "wrong"), None)["statusCode"] == 401
    assert aws.calls == []


def test_a_head_start_that_fails_is_only_a_warning(deployed, aws, ana, settle, capsys):
    aws.fail("SendMessage", "AccessDeniedException")
    ana.tell_bot("/help")
    settle()
    assert len(ana.chat.bot_messages) == 1
    assert {json.loads(line)["level"] for line in capsys.readouterr().err.splitlines()} == {"INFO", "WARNING"}


def test_a_head_start_for_a_lane_that_is_not_there_does_nothing(
    deployed, aws, stack, telegram, settle, capsys
):
    head_start.wake_courier(tap("v:-5:9f3c01aa:4:B", 7))
    settle()
    assert not telegram.calls
    assert not aws.receive(stack.dead_letter_url)
    assert "PutItem" not in aws.actions()
    assert not capsys.readouterr().err


def test_wiring_that_failed_at_import_is_tried_again_by_the_handler(
    deployed, stack, ana, settle, monkeypatch
):
    monkeypatch.setenv("AWS_LAMBDA_FUNCTION_NAME", "Courier")
    monkeypatch.delenv("POISON_TABLE")
    while_starting(courier.wired)
    with pytest.raises(BadSetting):
        courier.handler({"Records": []}, None)
    monkeypatch.setenv("POISON_TABLE", stack.table)
    ana.tell_bot("/help")
    settle()
    assert ana.chat.bot_messages


@pytest.mark.parametrize("action", ["GetSecretValue", "GetItem"])
def test_what_the_courier_could_not_prepare_its_first_wake_does(deployed, aws, ana, settle, action):
    aws.fail(action, "AccessDeniedException")
    courier.wired()
    ana.tell_bot("/help")
    settle()
    assert ana.chat.bot_messages
