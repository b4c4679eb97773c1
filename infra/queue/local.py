"""The queue of `run`: lanes and timers in this process's memory, on one event loop."""

import asyncio
import contextvars
import heapq
import itertools
import os
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Protocol

from infra import logs
from infra.queue.base import MAX_DELAY
from infra.queue.retries import OUTAGES, back_off, give_up
from infra.store.base import Store, Write

DEAD_LETTERS = "dead-letters"
"""Their partition in the store."""

DEAD_LETTER_SECONDS = 14 * 24 * 3600
LONGEST_BACK_OFF = 30
BUSY_LANES = 100
"""At once. Each holds its game in memory, and a restart wakes them all."""
BUSY_SIDE_LANES = 80
"""Enough to use all of Telegram's allowance when each call takes two seconds."""


class Clock(Protocol):
    def now(self) -> float: ...

    async def nap_until(self, due: float, unless: asyncio.Event | None = None) -> None: ...


class OutageLog(Protocol):
    def began(self, cause: Exception) -> None: ...

    def ended(self) -> None: ...


@dataclass
class _Lane:
    room: asyncio.Semaphore
    waiting: OrderedDict[str, None] = field(default_factory=OrderedDict)
    """A set of bodies, oldest first. One that has not begun will see whatever a later twin would."""
    current: str | None = None
    """It is being handled, or waits for its retry."""
    failures: int = 0


class LocalQueue:
    """Call it only from its event loop. No operation looks at more than one lane or timer."""

    def __init__(self, store: Store, clock: Clock, outage: OutageLog) -> None:
        self._store = store
        self._clock = clock
        self._outage = outage
        self._lanes: dict[str, _Lane] = {}
        self._workers: set[asyncio.Task[None]] = set()
        self._room, self._side_room = asyncio.Semaphore(BUSY_LANES), asyncio.Semaphore(BUSY_SIDE_LANES)
        self._timers: list[tuple[float, int, Callable[[], None]]] = []
        self._order = itertools.count()
        self._sooner_timer = asyncio.Event()

    def connect(self, deliver: Callable[[str], Awaitable[None]], ring: Callable[[str], None]) -> None:
        """Name the consumers, before the first message. They cannot come sooner: they need the queue."""
        self._deliver = deliver
        self._ring = ring

    def send(self, lane: str, body: str, *, side: bool = False) -> None:
        if lane not in self._lanes:
            self._lanes[lane] = _Lane(self._side_room if side else self._room)
            self._start(lane)
        self._lanes[lane].waiting[body] = None

    def send_later(self, body: str, delay: int) -> None:
        if not 0 <= delay <= MAX_DELAY:
            raise ValueError(f"A delay is 0 to {MAX_DELAY} seconds, not {delay}")
        self._after(delay, partial(self._fire, body, 1))

    def bury(self, body: str) -> None:
        now = int(self._clock.now())
        key = f"{now}-{os.urandom(4).hex()}"
        self._store.commit([Write(DEAD_LETTERS, key, body, None, now + DEAD_LETTER_SECONDS)])

    async def keep_time(self) -> None:
        """Fire each timer when it is due, until cancelled."""
        while True:
            if self._fire_next():
                await asyncio.sleep(0)  # Taps do not wait for a backlog of timers.
                continue
            self._sooner_timer.clear()
            due = self._timers[0][0] if self._timers else float("inf")
            await self._clock.nap_until(due, unless=self._sooner_timer)

    async def idle(self) -> None:
        """Return once nothing more will happen until time passes or a message is sent."""
        while self._workers or self._fire_next():
            if self._workers:
                await asyncio.wait(self._workers)

    async def close(self, grace: float) -> None:
        """Give the busy lanes `grace` seconds: one stopped between a send and its record sends it again."""
        if self._workers:
            await asyncio.wait(self._workers, timeout=grace)
        while self._workers:
            for worker in self._workers:
                worker.cancel()
            await asyncio.wait(self._workers)

    def _start(self, name: str) -> None:
        # A fresh context, or its log lines would carry the ids of whichever update first woke the lane.
        worker = asyncio.create_task(self._work(name), context=contextvars.Context())
        self._workers.add(worker)
        worker.add_done_callback(self._workers.discard)

    async def _work(self, name: str) -> None:
        lane = self._lanes[name]
        while lane.current is not None or lane.waiting:
            if lane.current is None:
                lane.current, _ = lane.waiting.popitem(last=False)
            with logs.context(lane=name):
                try:
                    async with lane.room:
                        await self._deliver(lane.current)
                except Exception as error:
                    lane.failures += 1
                    if not self._buried(lane.current, error, lane.failures):
                        self._after(back_off(lane.failures, LONGEST_BACK_OFF), partial(self._start, name))
                        return
            if lane.failures:
                self._outage.ended()
            lane.current, lane.failures = None, 0
        del self._lanes[name]

    def _after(self, delay: float, action: Callable[[], None]) -> None:
        timer = (self._clock.now() + delay, next(self._order), action)
        heapq.heappush(self._timers, timer)
        if self._timers[0] is timer:
            self._sooner_timer.set()

    def _fire_next(self) -> bool:
        if not self._timers or self._timers[0][0] > self._clock.now():
            return False
        heapq.heappop(self._timers)[2]()
        return True

    def _fire(self, body: str, attempt: int) -> None:
        try:
            self._ring(body)
        except Exception as error:
            if not self._buried(body, error, attempt):
                self._after(back_off(attempt, LONGEST_BACK_OFF), partial(self._fire, body, attempt + 1))
                return
        if attempt > 1:
            self._outage.ended()

    def _buried(self, body: str, error: Exception, attempt: int) -> bool:
        if give_up(error, attempt):
            try:
                self.bury(body)
            except OUTAGES as outage:
                error = outage
            else:
                return True
        if isinstance(error, OUTAGES):
            self._outage.began(error)
        return False
