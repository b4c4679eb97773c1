"""Lambda entry point for the FIFO queues of lanes."""

import asyncio
import logging
import math
from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any

from handlers.courier.courier import Courier
from handlers.lambdas import batches, wiring
from handlers.lambdas.batches import QueueMessage
from handlers.lambdas.lanes import Batch, bring_back
from handlers.services import Services
from infra.queue.sqs import SqsQueue
from infra.settings import CourierSettings, is_token
from infra.telegram.client import TelegramClient

log = logging.getLogger(__name__)

TOKEN_CACHE_SECONDS = 180


def handler(event: Mapping[str, Any], context: object) -> dict[str, Any]:
    return wired()(event, context)


@cache
def wired() -> "CourierFunction":
    settings = CourierSettings.load()
    read_token = partial(wiring.secret, settings.token_secret_arn)
    return CourierFunction(wiring.start(settings), settings.api_url, read_token, wiring.queue(settings))


class CourierFunction:
    def __init__(
        self,
        services: Services,
        api_url: str,
        read_token: Callable[[], str],
        queue: SqsQueue,
    ) -> None:
        self._services = services
        self._api_url = api_url
        self._read_token = read_token
        self._queue = queue
        # One loop for the process. On a new one, a kept connection fails after its request has gone out.
        self._loop = asyncio.new_event_loop()
        self._token = ""
        self._token_read_at = -math.inf
        self._telegram: TelegramClient | None = None

    def __call__(self, event: Mapping[str, Any], context: object = None) -> dict[str, Any]:
        millis_left = getattr(context, "get_remaining_time_in_millis", lambda: math.inf)
        return batches.report(self._loop.run_until_complete(self._work(batches.messages(event), millis_left)))

    def close(self) -> None:
        if self._telegram:
            self._loop.run_until_complete(self._telegram.close())
        self._loop.run_until_complete(self._loop.shutdown_asyncgens())
        self._loop.close()

    async def _work(
        self, messages: list[QueueMessage], millis_left: Callable[[], float]
    ) -> list[QueueMessage]:
        try:
            await self._refresh_token()
        except Exception:
            log.exception("The token could not be read")
        if self._telegram is None:
            bring_back(self._queue, messages)
            return messages
        return await Batch(self._queue, self._courier.deliver, millis_left).work(messages)

    async def _refresh_token(self) -> None:
        now = self._services.now()
        if now - self._token_read_at < TOKEN_CACHE_SECONDS:
            return
        token = self._read_token()
        if not is_token(token):
            raise ValueError("The secret must hold just the token, as plain text")
        self._token_read_at = now
        if token != self._token:
            if self._telegram:
                await self._telegram.close()
            self._token, self._telegram = token, TelegramClient(token, self._api_url)
            self._courier = Courier(self._services, self._telegram)
