"""Lambda entry point for the FIFO queues of lanes."""

import asyncio
import logging
import math
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from typing import Any

from handlers.lambdas import batches, while_starting
from handlers.lambdas.batches import QueueMessage
from handlers.lambdas.lanes import Batch, bring_back
from handlers.services import Services
from infra import tls
from infra.queue.sqs import SqsQueue
from infra.settings import CourierSettings, is_token
from infra.telegram.client import TelegramClient
from infra.telegram.transport import Transport

log = logging.getLogger(__name__)

TOKEN_CACHE_SECONDS = 180
FIRST_CALLS = 2
"""A tap changes its player's message and the board."""


def handler(event: Mapping[str, Any], context: object) -> dict[str, Any]:
    return wired()(event, context)


@cache
def wired() -> "CourierFunction":
    """The larger imports are in here, so that they fill the waits for Telegram and for the token."""
    settings = CourierSettings.load()
    loop, transport = asyncio.new_event_loop(), Transport(settings.api_url, tls.context())
    with ThreadPoolExecutor(2) as meanwhile:
        meanwhile.submit(loop.run_until_complete, transport.connect(FIRST_CALLS))
        from handlers.lambdas import wiring

        read_token = partial(wiring.secret, settings.token_secret_arn)
        token = meanwhile.submit(read_token)
        from handlers.lambdas import first_wake

        first_wake.load()
    services = wiring.start(settings)
    function = CourierFunction(
        services, settings.api_url, read_token, wiring.queue(settings), loop, transport
    )
    try:
        function.use_token(token.result())
        first_wake.connect(services)
    except Exception as error:
        log.warning("Left for the first wake to try again: %r", error)
    return function


class CourierFunction:
    def __init__(
        self,
        services: Services,
        api_url: str,
        read_token: Callable[[], str],
        queue: SqsQueue,
        loop: asyncio.AbstractEventLoop | None = None,
        transport: Transport | None = None,
    ) -> None:
        self._services = services
        self._api_url = api_url
        self._read_token = read_token
        self._queue = queue
        # One loop for the process. On a new one, a kept connection fails after its request has gone out.
        self._loop = loop or asyncio.new_event_loop()
        self._transport = transport or Transport(api_url)
        self._token = ""
        self._token_read_at = -math.inf
        self._telegram: TelegramClient | None = None

    def __call__(self, event: Mapping[str, Any], context: object = None) -> dict[str, Any]:
        millis_left = getattr(context, "get_remaining_time_in_millis", lambda: math.inf)
        return batches.report(self._loop.run_until_complete(self._work(batches.messages(event), millis_left)))

    def use_token(self, token: str) -> None:
        from handlers.courier.courier import Courier

        if not is_token(token):
            raise ValueError("The secret must hold just the token, as plain text")
        self._token_read_at = self._services.now()
        if token != self._token:
            self._token, self._telegram = token, TelegramClient(token, self._api_url, self._transport)
            self._courier = Courier(self._services, self._telegram)

    def close(self) -> None:
        self._loop.run_until_complete(self._transport.shutdown())
        self._loop.run_until_complete(self._loop.shutdown_asyncgens())
        self._loop.close()

    async def _work(
        self, messages: list[QueueMessage], millis_left: Callable[[], float]
    ) -> list[QueueMessage]:
        try:
            if self._services.now() - self._token_read_at >= TOKEN_CACHE_SECONDS:
                self.use_token(self._read_token())
        except Exception:
            log.exception("The token could not be read")
        if self._telegram is None:
            bring_back(self._queue, messages)
            return messages
        return await Batch(self._queue, self._courier.deliver, millis_left).work(messages)


while_starting(wired)
