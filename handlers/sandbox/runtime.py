"""Starts the simulator, the real bot against it, autoplay and the page."""

import asyncio
import random
import secrets
import socket
import tempfile
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from aiohttp import web

from handlers.games import groups
from handlers.local.runtime import running
from handlers.local.time import SkippableClock
from handlers.sandbox.actions import Controls
from handlers.sandbox.autoplay import Autoplay
from handlers.sandbox.room import Room
from handlers.sandbox.site import Site
from handlers.services import Services
from handlers.storage.unit_of_work import UnitOfWork
from infra.simulator.server import HOST, Server
from infra.simulator.telegram import Telegram

WATCHABLE = 2.0
"""Seconds that autoplay takes over a turn."""


@dataclass(frozen=True)
class Sandbox:
    url: str
    room: Room
    tasks: tuple[asyncio.Task[None], ...]

    async def failure(self) -> None:
        """Waits until the bot or autoplay cannot go on, and raises the reason."""
        ended, _ = await asyncio.wait(self.tasks, return_when=asyncio.FIRST_COMPLETED)
        ended.pop().result()


def listen(port: int | None) -> socket.socket:
    """Takes the page's port, on loopback. Raises `OSError` if it is taken."""
    return socket.create_server((HOST, port or 0))


@asynccontextmanager
async def open_sandbox(
    listener: socket.socket,
    *,
    pause: float = WATCHABLE,
    clock: SkippableClock | None = None,
    dice: random.Random | None = None,
) -> AsyncIterator[Sandbox]:
    clock, dice = clock or SkippableClock(), dice or random.Random()
    # Any site can post to a loopback port. Without the token, the simulator refuses it.
    telegram = Telegram(clock.now, token=f"7000000001:{secrets.token_urlsafe()}")
    room = Room(telegram)
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="pick-your-poison-")))
        api = await stack.enter_async_context(Server(telegram))
        bot = await stack.enter_async_context(
            running(
                telegram.token,
                api.url,
                folder / "sandbox.db",
                paced=False,
                clock=clock,
                entropy=lambda: dice.getrandbits(128),
            )
        )
        site = Site(Controls(room, clock.skip, partial(_next_daily, bot.services, room.group.id)))
        runner = web.AppRunner(site.app, access_log=None, handler_cancellation=True, shutdown_timeout=0.05)
        await runner.setup()
        stack.push_async_callback(runner.cleanup)
        await web.SockSite(runner, listener).start()
        tasks = asyncio.create_task(bot.failure()), asyncio.create_task(Autoplay(room, pause, dice).run())
        try:
            yield Sandbox(f"http://{HOST}:{listener.getsockname()[1]}/", room, tasks)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)


def _next_daily(services: Services, chat: int) -> float | None:
    """The sandbox's one look into the bot's store, since no message keeps this time true."""
    daily = groups.by_id(UnitOfWork(services), chat).daily
    return daily.next_at if daily else None
