import json
import subprocess
import sys

import pytest

from handlers.lambdas.webhook import MAX_BODY, WebhookFunction
from infra.telegram.messages import Answer
from tests.support.events import SECRET, SECRET_SHA256, url_event


@pytest.fixture
def webhook(services):
    return WebhookFunction(services, SECRET_SHA256)


@pytest.fixture
def new_game(telegram):
    ana = telegram.person("Ana", started=True)
    return ana.say(telegram.group("Friends", [ana]), "/newgame").update


@pytest.mark.parametrize("secret", [None, "", "wrong", SECRET + " ", SECRET_SHA256, "é\ud800"], ids=range(6))
def test_a_wrong_secret_gets_401_before_any_other_check_or_call(webhook, aws, new_game, secret):
    for body in (new_game, "{", "x" * (MAX_BODY + 1)):
        assert webhook(url_event(body, secret))["statusCode"] == 401
    assert aws.calls == []


def test_an_event_without_headers_gets_401(webhook):
    assert webhook({})["statusCode"] == 401


@pytest.mark.parametrize("encode", [str, str.encode], ids=["text", "base64"])
def test_a_megabyte_is_read_and_a_byte_more_gets_413(webhook, aws, stack, new_game, encode):
    body = json.dumps(new_game).ljust(MAX_BODY)
    assert webhook(url_event(encode(body + " ")))["statusCode"] == 413
    assert aws.calls == []
    assert webhook(url_event(encode(body)))["statusCode"] == 200
    assert aws.receive(stack.courier_url)


@pytest.mark.parametrize(
    "event",
    [
        *map(url_event, ["", "{", "null", "[]", "7", "{}", b"\xff\xfe\xfd", "\ud800", "9" * 5000]),
        url_event("[" * 400_000),
        url_event('{"update_id":1,"message":' + '{"a":' * 100_000 + "1" + "}" * 100_001),
        url_event('{"update_id":1,"message":' + '{"reply_to_message":' * 400 + "{}" + "}" * 401),
        url_event("not base64 é") | {"isBase64Encoded": True},
        url_event("") | {"body": None},
    ],
    ids=range(14),
)
def test_a_body_that_is_not_an_update_gets_200_and_does_nothing(webhook, aws, event):
    assert webhook(event) == {"statusCode": 200, "body": ""}
    assert aws.calls == []


@pytest.mark.parametrize(
    ("answer", "fields"),
    [
        (Answer("7"), {}),
        (Answer("7", url="https://t.me/PoisonBot?start=x"), {"url": "https://t.me/PoisonBot?start=x"}),
        (Answer("7", "x" * 201, alert=True), {"text": "x" * 199 + "…", "show_alert": True}),
    ],
)
def test_a_taps_answer_is_the_response(webhook, monkeypatch, answer, fields):
    monkeypatch.setattr("handlers.updates.receive.receive", lambda services, update: answer)
    response = webhook(url_event({"update_id": 1}))
    assert response["headers"] == {"content-type": "application/json"}
    assert (
        json.loads(response["body"]) == {"method": "answerCallbackQuery", "callback_query_id": "7"} | fields
    )


@pytest.mark.parametrize("action", ["GetItem", "SendMessage"])
def test_an_outage_gets_503_and_the_repeat_wakes_the_courier(webhook, aws, stack, new_game, action):
    aws.fail(action, "ThrottlingException")
    assert webhook(url_event(new_game))["statusCode"] == 503
    assert webhook(url_event(new_game))["statusCode"] == 200
    assert aws.receive(stack.courier_url)


def test_the_webhook_imports_nothing_that_only_the_others_need():
    modules = "handlers.lambdas.webhook, handlers.lambdas.wiring, handlers.updates.receive"
    code = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    heavy = {"PIL", "aiohttp", "asyncio", "httpx", "openpyxl", "sqlite3", "telegram"}
    assert "botocore" in loaded.split()
    assert heavy & set(loaded.split()) == set()
