import asyncio
import logging
from functools import partial

import pytest

from handlers.games.sweep import SWEEP_EVERY
from handlers.local.bot import PURGE_EVERY
from handlers.local.runtime import running
from handlers.local.time import SkippableClock
from infra.simulator.telegram import Telegram


class HeldClock(SkippableClock):
    """Stands still, and tells the test when the bot pauses before a retry."""

    def __init__(self):
        super().__init__(lambda: 1_800_000_000)
        self._pauses = asyncio.Queue()

    async def sleep(self, seconds):
        if seconds not in (PURGE_EVERY, SWEEP_EVERY):
            self._pauses.put_nowait(seconds)
        await super().sleep(seconds)

    async def next_pause(self):
        return await asyncio.wait_for(self._pauses.get(), 20)

    async def end_pause(self):
        self.skip(seconds := await self.next_pause())
        return seconds


@pytest.fixture
def clock():
    return HeldClock()


@pytest.fixture
def second_clock():
    return HeldClock()


@pytest.fixture
def telegram(clock):
    return Telegram(clock.now)


@pytest.fixture
def run(telegram, server, clock, tmp_path, caplog):
    caplog.set_level(logging.INFO)
    return partial(running, telegram.token, server.url, db_path=tmp_path / "bot.db", paced=False, clock=clock)


@pytest.fixture
def settle(telegram):
    async def settle(bot):
        await telegram.until(lambda: not telegram.updates.pending)
        await bot.idle()

    return settle
