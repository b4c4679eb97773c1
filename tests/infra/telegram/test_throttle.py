import asyncio

import pytest

from handlers.local.time import SkippableClock
from infra.simulator.api.faults import Fault
from infra.simulator.server import Server
from infra.simulator.telegram import Telegram
from infra.telegram.client import TelegramClient
from infra.telegram.errors import TryAgain
from infra.telegram.messages import CALLS_A_SECOND, Answer, Message
from infra.telegram.throttle import Throttled


class Sleepers:
    def __init__(self, clock):
        self.clock = clock
        self.count = asyncio.Semaphore(0)

    async def sleep(self, seconds):
        self.count.release()
        await self.clock.sleep(seconds)

    async def until_there_are(self, number):
        async with asyncio.timeout(20):
            for _ in range(number):
                await self.count.acquire()


@pytest.fixture
def clock():
    return SkippableClock(lambda: 1_800_000_000)


@pytest.fixture
def sleepers(clock):
    return Sleepers(clock)


@pytest.fixture
def telegram(clock):
    return Telegram(clock.now, rate_limits=True)


@pytest.fixture
async def messenger(telegram, clock, sleepers):
    async with Server(telegram) as server, TelegramClient(telegram.token, server.url) as client:
        yield Throttled(client, clock.now, sleepers.sleep)


def greet(telegram, messenger, people):
    chats = [telegram.person("P", started=True).id for _ in range(people)]
    return asyncio.gather(*(messenger.send(chat, Message("Hello")) for chat in chats))


async def test_a_burst_goes_out_thirty_a_second_with_no_429(telegram, messenger, clock, sleepers):
    burst = greet(telegram, messenger, 2 * CALLS_A_SECOND)
    await sleepers.until_there_are(CALLS_A_SECOND)
    assert len(telegram.calls) == CALLS_A_SECOND
    clock.skip(1)
    await burst
    assert [call.status for call in telegram.calls] == [200] * 2 * CALLS_A_SECOND


async def test_an_answer_to_a_tap_never_waits(telegram, messenger):
    await greet(telegram, messenger, CALLS_A_SECOND)
    await asyncio.wait_for(messenger.answer(Answer("1")), 20)
    assert telegram.calls[-1].method == "answerCallbackQuery"


async def test_a_failed_call_gives_its_ticket_back(telegram, messenger, clock):
    telegram.faults.add(Fault("500"), times=CALLS_A_SECOND)
    for _ in range(CALLS_A_SECOND):
        with pytest.raises(TryAgain):
            await messenger.remove(1, [1], "⌛")
    clock.skip(1)
    assert len(await asyncio.wait_for(greet(telegram, messenger, CALLS_A_SECOND), 20)) == CALLS_A_SECOND
