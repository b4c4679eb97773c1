"""Delivers updates to the bot's webhook. It only ever connects to loopback."""

import asyncio
import contextlib
import json

import aiohttp

from infra.simulator.api.setup import is_loopback
from infra.simulator.telegram import Telegram
from infra.simulator.world.updates import Pending, Webhook

SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token"
READ_TIMEOUT = 60


async def deliver_forever(telegram: Telegram, instead: str | None) -> None:
    """`instead` stands in for the registered address. Updates for any other machine stay pending."""
    updates = telegram.updates

    def due() -> list[Pending]:
        return updates.due() if updates.webhook and is_loopback(instead or updates.webhook.url) else []

    # No cookies and a connection for each delivery, so that aiohttp never repeats one on its own.
    session = aiohttp.ClientSession(
        timeout=aiohttp.ClientTimeout(total=READ_TIMEOUT),
        connector=aiohttp.TCPConnector(force_close=True),
        cookie_jar=aiohttp.DummyCookieJar(),
    )
    async with session, asyncio.TaskGroup() as deliveries:
        while True:
            with telegram.monitor.lock:
                for item in due():
                    assert updates.webhook
                    item.in_flight = True
                    deliveries.create_task(_deliver(telegram, session, updates.webhook, instead, item))
                seen, retry_in = telegram.monitor.version, updates.next_retry()
            with contextlib.suppress(TimeoutError):
                await telegram.monitor.changed(seen, retry_in)


async def _deliver(
    telegram: Telegram, session: aiohttp.ClientSession, webhook: Webhook, instead: str | None, item: Pending
) -> None:
    headers = {SECRET_HEADER: webhook.secret} if webhook.secret else {}
    error, body = "", b""
    try:
        post = session.post(instead or webhook.url, json=item.update, headers=headers, allow_redirects=False)
        async with post as response:
            body = await response.read()
        if not 200 <= response.status < 300:
            error = f"Wrong response from the webhook: {response.status} {response.reason}"
    except TimeoutError:
        error = "Read timeout expired"
    except aiohttp.ClientError:
        error = "Connection refused"
    except asyncio.CancelledError:
        item.in_flight = False
        raise
    with telegram.monitor:
        if error:
            telegram.updates.failed(item, error)
        else:
            telegram.updates.delivered(item)
            _obey(telegram, body)


def _obey(telegram: Telegram, body: bytes) -> None:
    """Makes the one call that a response may carry. Its result goes nowhere."""
    try:
        params = json.loads(body)
    except ValueError:
        return
    method = params.pop("method", None) if isinstance(params, dict) else None
    if isinstance(method, str) and not method.lower().startswith(("get", "setwebhook", "deletewebhook")):
        telegram.call(method, params)
