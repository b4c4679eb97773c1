from contextlib import closing
from functools import partial

import pytest

from handlers.lambdas import wiring
from handlers.lambdas.courier import TOKEN_CACHE_SECONDS, CourierFunction
from handlers.lambdas.webhook import WebhookFunction
from tests.support.events import SECRET_SHA256, url_event


@pytest.fixture
def is_helped(aws, stack, services, server, telegram, deployed):
    """Whether a new person's /help gets its reply."""
    webhook = WebhookFunction(services, SECRET_SHA256)
    read_token = partial(wiring.secret, deployed)

    def is_helped():
        person = telegram.person("Ana")
        webhook(url_event(person.tell_bot("/help").update))
        while aws.invoke(stack.courier_url, courier):
            pass
        return bool(person.chat.bot_messages)

    with closing(CourierFunction(services, server.url, read_token, services.queue)) as courier:
        yield is_helped


def test_the_token_is_read_once_and_telegram_is_not_asked_who_the_bot_is(is_helped, aws, telegram):
    assert [is_helped(), is_helped()] == [True, True]
    assert aws.actions().count("GetSecretValue") == 1
    assert [call.method for call in telegram.calls] == ["sendMessage"] * 2


def test_a_changed_token_is_in_use_within_minutes(is_helped, aws, telegram, clock, deployed):
    assert is_helped()
    telegram.token = f"{telegram.bot_id}:the-new-one"
    aws.client("secretsmanager").put_secret_value(SecretId=deployed, SecretString=f"{telegram.token}\n")
    assert not is_helped()
    clock.skip(TOKEN_CACHE_SECONDS)
    assert is_helped()


def test_an_unreadable_secret_matters_only_before_the_first_reading(is_helped, aws, clock):
    aws.fail("GetSecretValue", "AccessDeniedException")
    assert not is_helped()
    assert "DeleteMessageBatch" not in aws.actions()
    assert is_helped()
    clock.skip(TOKEN_CACHE_SECONDS)
    aws.fail("GetSecretValue", "AccessDeniedException")
    assert is_helped()
