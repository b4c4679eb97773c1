"""One batch from a FIFO queue of lanes: all its lanes at once, and each lane's messages in order."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from handlers.lambdas import batches
from handlers.lambdas.batches import QueueMessage
from infra import logs
from infra.queue.base import QueueUnavailable
from infra.queue.retries import back_off
from infra.queue.sqs import SqsQueue

log = logging.getLogger(__name__)

LONGEST_BACK_OFF = 300
RESERVE_MILLIS = 35_000
"""No message is begun with less time left: a time-out would repeat the finished ones, a minute later."""
LONGEST_HOLD = 1
"""Seconds. SQS holds a lane until its messages are deleted, which Lambda does only when the batch ends."""


@dataclass(frozen=True)
class Batch:
    queue: SqsQueue
    deliver: Callable[[str], Awaitable[None]]
    millis_left: Callable[[], float]

    async def work(self, messages: Sequence[QueueMessage]) -> list[QueueMessage]:
        """Returns those that are to come again."""
        lanes = {asyncio.create_task(self._work_lane(lane)): lane for lane in _by_lane(messages)}
        done, busy = await asyncio.wait(lanes, timeout=LONGEST_HOLD) if lanes else (set(), set())
        while busy:
            for task in done:
                self._release([message for message in lanes[task] if message not in task.result()])
            done, busy = await asyncio.wait(busy, return_when=asyncio.FIRST_COMPLETED)
        return [message for task in lanes for message in task.result()]

    async def _work_lane(self, lane: list[QueueMessage]) -> list[QueueMessage]:
        """Returns the first message that failed and all after it, so that they come back in order."""
        done: set[str] = set()
        for index, message in enumerate(lane):
            if message.body in done:  # It was queued before its twin began, so the twin saw all it would.
                continue
            if (index and self.millis_left() < RESERVE_MILLIS) or not await self._finish(message):
                bring_back(self.queue, lane[index:])
                return lane[index:]
            done.add(message.body)
        return []

    async def _finish(self, message: QueueMessage) -> bool:
        with logs.context(lane=message.lane, sqs_message=message.id):
            try:
                await self.deliver(message.body)
            except Exception as error:
                return batches.buried(self.queue, message, error)
        return True

    def _release(self, finished: Sequence[QueueMessage]) -> None:
        try:
            for message in finished:
                self.queue.delete(message.source, message.receipt)
        except (QueueUnavailable, ValueError) as error:
            log.warning("A lane must wait for the rest of its batch: %s", error)


def bring_back(queue: SqsQueue, messages: Sequence[QueueMessage]) -> None:
    """Any one of them left hidden would block its lane for the whole visibility time-out."""
    for lane in _by_lane(messages):
        try:
            for message in lane:
                queue.deliver_again(
                    message.source, message.receipt, back_off(lane[0].attempt, LONGEST_BACK_OFF)
                )
        except (QueueUnavailable, ValueError) as error:
            log.warning("A lane must wait out its visibility time-out: %s", error)


def _by_lane(messages: Sequence[QueueMessage]) -> list[list[QueueMessage]]:
    lanes: dict[str, list[QueueMessage]] = defaultdict(list)
    for message in messages:
        lanes[message.lane].append(message)
    return list(lanes.values())
