from types import SimpleNamespace

import pytest

from infra.simulator.telegram import Telegram


@pytest.fixture
def clock():
    return SimpleNamespace(now=1_800_000_000)


@pytest.fixture
def call(telegram):
    """Gives the status, and the error's words if there are any."""

    def call(method, **params):
        status, body = telegram.call(method, params)
        return f"{status} {body.get('description', '')}".strip()

    return call


@pytest.fixture
def send(call):
    return lambda chat, text="Hi", **params: call("sendMessage", chat_id=chat, text=text, **params)


@pytest.fixture
def group(telegram, ana):
    return telegram.group("Friends", [ana])


@pytest.fixture
def telegram(clock):
    return Telegram(now=lambda: clock.now)
