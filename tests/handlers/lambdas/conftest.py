import json
import logging

import pytest

from handlers.games.startup import introduce
from handlers.lambdas import clock as clock_module
from handlers.lambdas import courier, webhook
from handlers.local.time import SkippableClock
from handlers.services import Services
from infra import aws as clients
from infra.queue.sqs import SqsQueue
from infra.simulator.server import Server
from infra.simulator.telegram import Telegram
from infra.store.dynamo import DynamoStore
from tests.support.events import SECRET_SHA256, url_event


@pytest.fixture
def clock():
    return SkippableClock(lambda: 1_800_000_000)


@pytest.fixture
def telegram(clock):
    return Telegram(clock.now)


@pytest.fixture
def server(telegram):
    with Server(telegram) as server:
        yield server


@pytest.fixture
def services(aws, stack, clock, telegram):
    queue = SqsQueue(aws.client("sqs"), stack.courier_url, stack.timer_url, stack.dead_letter_url)
    services = Services(DynamoStore(aws.client("dynamodb"), stack.table), queue, clock.now, paced=False)
    introduce(services, telegram.bot_id, telegram.username)
    aws.calls.clear()
    return services


@pytest.fixture
def deployed(aws, stack, services, server, telegram, monkeypatch, capsys):
    """The environment of a deployed stack, for the entry points. Gives the ARN of the token's secret."""
    arn = aws.create_secret(telegram.token)
    own = {
        "POISON_WEBHOOK_SECRET_SHA256": SECRET_SHA256,
        "POISON_TOKEN_SECRET_ARN": arn,
        "TELEGRAM_API_URL": server.url,
        "TELEGRAM_RATE_LIMITS": "off",
    }
    for name, value in (stack.environ | own).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr("botocore.retries.standard.ExponentialBackoff.delay_amount", lambda *_: 0)
    monkeypatch.setattr(logging.root, "handlers", [])
    monkeypatch.setattr(logging.root, "level", logging.root.level)
    clients.forget_clients()
    yield arn
    if courier.wired.cache_info().currsize:
        courier.wired().close()
    for function in (webhook, courier, clock_module):
        function.wired.cache_clear()
    clients.forget_clients()


@pytest.fixture
def settle(aws, stack, telegram):
    """Runs the entry points until no update or message is waiting."""

    def settle():
        for update in telegram.take_updates():
            if body := webhook.handler(url_event(update), None)["body"]:
                call = json.loads(body)
                assert telegram.call(call.pop("method"), call)[0] == 200
        while aws.invoke(stack.courier_url, courier.handler) + aws.invoke(
            stack.timer_url, clock_module.handler
        ):
            pass

    return settle
