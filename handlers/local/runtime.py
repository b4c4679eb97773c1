"""Wires the handlers to SQLite, the in-process queue and long polling."""

import logging
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Any

from handlers.courier.courier import Courier
from handlers.games.timers import ring
from handlers.local import trouble
from handlers.local.bot import LocalBot
from handlers.local.database import open_database
from handlers.local.time import SkippableClock
from handlers.services import Services
from infra.queue.local import LocalQueue
from infra.telegram.client import Identity, TelegramClient
from infra.telegram.errors import BadToken, TelegramFailure
from infra.telegram.transport import UnusableProxy

log = logging.getLogger(__name__)


async def serve(token: str, api_url: str, db_path: Path, **options: Any) -> None:
    """Run the bot until cancelled, or raise `CannotRun`. The options are those of `running`."""
    async with running(token, api_url, db_path, **options) as bot:
        await bot.failure()


@asynccontextmanager
async def running(
    token: str,
    api_url: str,
    db_path: Path,
    *,
    paced: bool = True,
    allowed_chats: frozenset[int] = frozenset(),
    take_over: bool = False,
    reaction_time: float = Services.reaction_time,
    clock: SkippableClock | None = None,
    entropy: Callable[[], int] = Services.entropy,
) -> AsyncIterator[LocalBot]:
    """The bot, running in the background for the length of the block."""
    clock = clock or SkippableClock()
    with open_database(db_path) as store:
        async with _connect(token, api_url) as telegram:
            me = await _check_in(telegram, api_url, take_over)
            outage = trouble.store_outage()
            queue = LocalQueue(store, clock, outage)
            services = Services(
                store,
                queue,
                clock.now,
                entropy,
                paced=paced,
                allowed_chats=allowed_chats,
                reaction_time=reaction_time,
                deploy_overlap=0,
            )
            queue.connect(Courier(services, telegram, clock.sleep).deliver, partial(ring, services))
            async with aclosing(LocalBot(services, store, queue, telegram, clock, outage)) as bot:
                await bot.start(
                    me, f"@{me.username} is running, with its games in {db_path}. Ctrl-C stops it."
                )
                yield bot


def _connect(token: str, api_url: str) -> TelegramClient:
    try:
        return TelegramClient(token, api_url)
    except UnusableProxy:
        raise trouble.unusable_proxy() from None


async def _check_in(telegram: TelegramClient, api_url: str, take_over: bool) -> Identity:
    try:
        me = await telegram.me()
        if (await telegram.webhook_info()).url:
            if not take_over:
                raise trouble.has_webhook()
            await telegram.delete_webhook()
            log.info("Removed the webhook: the deployed bot gets no more updates.")
    except BadToken:
        raise trouble.wrong_token() from None
    except TelegramFailure as failure:
        raise trouble.unreachable(api_url, failure) from None
    return me
