"""Lambda entry point for the FIFO queue of lanes."""

import asyncio
import logging
import math
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any

from handlers.courier.courier import Courier
from handlers.lambdas import batches, wiring
from handlers.lambdas.batches import QueueMessage
from handlers.services import Services
from infra import logs
from infra.queue.base import QueueUnavailable
from infra.queue.retries import back_off
from infra.settings import CourierSettings, is_token
from infra.telegram.client import TelegramClient
from infra.telegram.throttle import Throttled

log = logging.getLogger(__name__)

TOKEN_CACHE_SECONDS = 180
LONGEST_BACK_OFF = 300
RESERVE_MILLIS = 35_000
"""No message is begun with less time left: a time-out would repeat the finished ones, a minute later."""


def handler(event: Mapping[str, Any], context: object) -> dict[str, Any]:
    return wired()(event, context)


@cache
def wired() -> "CourierFunction":
    settings = CourierSettings.load()
    read_token = partial(wiring.secret, settings.token_secret_arn)
    deliver_again = wiring.queue(settings).deliver_again
    return CourierFunction(wiring.start(settings), settings.api_url, read_token, deliver_again)


class CourierFunction:
    def __init__(
        self,
        services: Services,
        api_url: str,
        read_token: Callable[[], str],
        deliver_again: Callable[[str, int], None],
    ) -> None:
        self._services = services
        self._api_url = api_url
        self._read_token = read_token
        self._deliver_again = deliver_again
        # One loop for the process. On a new one, a kept connection fails after its request has gone out.
        self._loop = asyncio.new_event_loop()
        self._token = ""
        self._token_read_at = -math.inf
        self._telegram: TelegramClient | None = None

    def __call__(self, event: Mapping[str, Any], context: object = None) -> dict[str, Any]:
        lanes: dict[str, list[QueueMessage]] = defaultdict(list)
        for message in batches.messages(event):
            lanes[message.lane].append(message)
        millis_left = getattr(context, "get_remaining_time_in_millis", lambda: math.inf)
        unfinished = self._loop.run_until_complete(self._work([*lanes.values()], millis_left))
        for lane in filter(None, unfinished):
            self._bring_back(lane)
        return batches.report(message for lane in unfinished for message in lane)

    def close(self) -> None:
        if self._telegram:
            self._loop.run_until_complete(self._telegram.close())
        self._loop.run_until_complete(self._loop.shutdown_asyncgens())
        self._loop.close()

    async def _work(
        self, lanes: list[list[QueueMessage]], millis_left: Callable[[], float]
    ) -> list[list[QueueMessage]]:
        try:
            await self._refresh_token()
        except Exception:
            log.exception("The token could not be read")
        if self._telegram is None:
            return lanes
        return await asyncio.gather(*(self._work_lane(lane, millis_left) for lane in lanes))

    async def _work_lane(
        self, lane: list[QueueMessage], millis_left: Callable[[], float]
    ) -> list[QueueMessage]:
        """Returns the first message that failed and all after it, so that they come back in order."""
        done: set[str] = set()
        for index, message in enumerate(lane):
            if message.body in done:  # It was queued before its twin began, so the twin saw all it would.
                continue
            if (index and millis_left() < RESERVE_MILLIS) or not await self._finish(message):
                return lane[index:]
            done.add(message.body)
        return []

    async def _finish(self, message: QueueMessage) -> bool:
        with logs.context(lane=message.lane, sqs_message=message.id):
            try:
                await self._courier.deliver(message.body)
            except Exception as error:
                return batches.buried(self._services.queue, message, error)
        return True

    def _bring_back(self, lane: list[QueueMessage]) -> None:
        """Any one of them left hidden would block the lane for the whole visibility time-out."""
        try:
            for message in lane:
                self._deliver_again(message.receipt, back_off(lane[0].attempt, LONGEST_BACK_OFF))
        except (QueueUnavailable, ValueError) as error:
            log.warning("A lane must wait out its visibility time-out: %s", error)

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
            messenger = Throttled(self._telegram) if self._services.paced else self._telegram
            self._courier = Courier(self._services, messenger)
