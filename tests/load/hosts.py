"""The real handlers on the held loop, hosted as `run` hosts them, or by a model of Lambda and SQS."""

import asyncio
import contextvars
import itertools
import json
import logging
import math
import random
import tempfile
from collections import Counter, deque
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import yaml

from handlers.courier.courier import Courier
from handlers.games.startup import introduce
from handlers.games.sweep import SWEEP_EVERY, sweep
from handlers.games.timers import ring
from handlers.lambdas.batches import QueueMessage
from handlers.lambdas.lanes import Batch
from handlers.local.time import SkippableClock
from handlers.local.trouble import store_outage
from handlers.services import Services
from handlers.storage.allowance import Allowance
from handlers.updates.receive import receive
from infra.queue.local import LocalQueue
from infra.simulator.telegram import Telegram
from infra.store.base import Conflict
from infra.store.sqlite import SqliteStore
from infra.telegram.messages import Answer
from tests.bench import trips
from tests.bench.aws import units
from tests.bench.counts import item_size
from tests.load.held_loop import HeldLoop
from tests.load.telegram import Distant
from tests.rehearsal.build import ROOT
from tests.support.world import NOON, Errors

RESOURCES = yaml.load((ROOT / "template.yaml").read_text(), yaml.BaseLoader)["Resources"]
PROCESSOR = 0.015
"""Seconds that a function is taken to compute for each message, besides its round trips."""
BATCH = 10
GAME_COURIERS = 100


class Host:
    time_to_read = 4

    def __init__(self):
        self.loop, self.exits, self.errors = HeldLoop(), ExitStack(), Errors()
        self.telegram = Telegram(self.now, rate_limits=True)
        self.messenger = Distant(self.telegram)
        self.on_commit = lambda writes: None
        self._tasks = set()

    def __enter__(self):
        logging.getLogger().addHandler(self.errors)
        self.exits.callback(logging.getLogger().removeHandler, self.errors)
        folder = Path(self.exits.enter_context(tempfile.TemporaryDirectory()))
        self.store = self.exits.enter_context(closing(SqliteStore(folder / "poison.sqlite3")))
        self.store._db.execute("PRAGMA synchronous = OFF")
        self.exits.callback(self._stop)
        dice = random.Random(1)
        self.loop.run_until_complete(self._start(entropy=lambda: dice.getrandbits(128), sleep=lambda _: None))
        introduce(self.services, self.telegram.bot_id, self.telegram.username)
        self.spawn(self._sweep())
        return self

    def __exit__(self, *_):
        self.exits.close()

    def now(self):
        return NOON + self.loop.time()

    def later(self, seconds, action, *arguments):
        """Someone does something in Telegram, and the bot hears of it."""

        def act():
            action(*arguments)
            self.take_updates()

        self.loop.call_later(seconds, act, context=contextvars.Context())

    def take_updates(self):
        for update in self.telegram.take_updates():
            if isinstance(response := self.receive(update), Answer):
                self.telegram.call(
                    "answerCallbackQuery", {"callback_query_id": response.query_id, "text": response.text}
                )
            elif response:
                self.telegram.call("sendMessage", {"chat_id": response.chat, "text": response.text})

    def wait(self, seconds):
        self.later(0, lambda: None)
        self.loop.run_until_complete(asyncio.sleep(seconds))
        assert not self.errors.logged, self.errors.logged[:3]

    def settle(self):
        self.wait(self.time_to_read)

    def wait_until(self, condition, most=3600):
        end = self.now() + most
        while not condition():
            assert self.now() < end, "It never happened"
            self.wait(1)

    def spawn(self, work):
        task = self.loop.create_task(work, context=contextvars.Context())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _sweep(self):
        while True:
            await asyncio.sleep(SWEEP_EVERY)
            sweep(self.services)

    def _stop(self):
        for task in (tasks := asyncio.all_tasks(self.loop)):
            task.cancel()
        self.loop.run_until_complete(asyncio.wait(tasks))
        self.loop.close()


class Watched:
    """Tells its host of each commit."""

    def __init__(self, host):
        self.host = host

    def __getattr__(self, name):
        return getattr(self.host.store, name)

    def commit(self, writes):
        self.host.store.commit(writes)
        self.host.on_commit(writes)


class Run(Host):
    """With `run`'s own queue. Its processor takes no time here: `make bench ARGS=run` measures that."""

    name = "run"

    async def _start(self, **options):
        clock = SkippableClock(self.now)
        queue = LocalQueue(self.store, clock, store_outage())
        self.services = Services(Watched(self), queue, self.now, **options)
        queue.connect(Courier(self.services, self.messenger).deliver, partial(ring, self.services))
        self.spawn(queue.keep_time())

    def receive(self, update):
        return receive(self.services, update)


@dataclass
class Invocation:
    seconds: float = 0
    """Spent on AWS and computing, for which the held clock does not move."""
    lost_a_race: bool = False


INVOCATION = contextvars.ContextVar("invocation")


def _takes(seconds):
    INVOCATION.get(Invocation()).seconds += seconds


class Billed(Watched):
    """DynamoDB's bill. A write of the allowance loses a race with another's within two round trips."""

    def __init__(self, host):
        super().__init__(host)
        self._sizes, self._allowance_written = {}, (-math.inf, None)

    def get(self, partition, key):
        self._read([item] if (item := self.host.store.get(partition, key)) else [])
        return item

    def query(self, partition, prefix):
        self._read(items := self.host.store.query(partition, prefix))
        return items

    def count(self, partition, body):
        self._read(self.host.store.query(partition, ""))
        return self.host.store.count(partition, body)

    def commit(self, writes):
        _takes(trips.DYNAMODB)
        sizes = {(write.partition, write.key): item_size(write) if write.body else 0 for write in writes}
        billed = sum(units(max(size, self._sizes.get(place, 0)), 1024) for place, size in sizes.items())
        self.host.used["write units"] += billed * min(len(writes), 2)
        if writes[0].key == Allowance.KEY:
            self._race()
        super().commit(writes)
        self._sizes |= sizes

    def _race(self):
        this, (at, other) = INVOCATION.get(), self._allowance_written
        this.lost_a_race = (
            not this.lost_a_race and other is not this and self.host.now() - at < 2 * trips.DYNAMODB
        )
        if this.lost_a_race:
            raise Conflict
        self._allowance_written = self.host.now(), this

    def _read(self, items):
        _takes(trips.DYNAMODB)
        size = sum(self._sizes.get((item.partition, item.key), 0) for item in items)
        self.host.used["read units"] += units(size, 4096)


@dataclass
class Fifo:
    """A lane's messages wait while any of them is with a function."""

    room: int
    waiting: dict = field(default_factory=dict)
    held: Counter = field(default_factory=Counter)

    def batch(self):
        taken = []
        for lane in list(itertools.islice((lane for lane in self.waiting if not self.held[lane]), BATCH)):
            while self.waiting[lane] and len(taken) < BATCH:
                taken.append(self.waiting[lane].popleft())
                self.held[lane] += 1
            if not self.waiting[lane]:
                del self.waiting[lane]
        return taken


class Lambda(Host):
    """It is also its own SQS. `used` counts what AWS bills, by the names in tests/bench/cost.py."""

    name = "Lambda"

    async def _start(self, **options):
        side = RESOURCES["Courier"]["Properties"]["Events"]["SideLanes"]["Properties"]["ScalingConfig"]
        self._queues = {"games": Fifo(GAME_COURIERS), "side": Fifo(int(side["MaximumConcurrency"]))}
        self.used, self._ids, self._with_a_function = Counter(), itertools.count(), {}
        self.longest_hold = Counter()
        """By lane: the longest that its messages were with a function."""
        self.services = Services(Billed(self), self, self.now, **options)
        self._courier = Courier(Services(self.services.store, self, self.now, **options), self.messenger)

    def receive(self, update):
        return self._invoke("Webhook", receive, self.services, update)

    def send(self, lane, body, side=False):
        _takes(trips.SQS)
        self.used["FIFO requests"] += 1
        number, source = str(next(self._ids)), "side" if side else "games"
        queue = self._queues[source]
        queue.waiting.setdefault(lane, deque()).append(QueueMessage(number, number, body, lane, 1, source))
        self.loop.call_later(trips.SQS + trips.QUEUE_TO_FUNCTION, self._poll, queue)

    def send_later(self, body, delay):
        _takes(trips.SQS)
        self.used["standard requests"] += 3
        self.loop.call_later(
            delay + trips.QUEUE_TO_FUNCTION, self._invoke, "Clock", ring, self.services, body
        )

    def bury(self, body):
        raise AssertionError(f"Buried {json.loads(body)}")

    def delete(self, source, receipt):
        self.used["FIFO requests"] += 1
        self._let_go(receipt)

    def _let_go(self, receipt):
        with suppress(KeyError):
            message, since = self._with_a_function.pop(receipt)
            self.longest_hold[message.lane] = max(self.longest_hold[message.lane], self.now() - since)
            self._queues[message.source].held[message.lane] -= 1
            self.loop.call_later(trips.QUEUE_TO_FUNCTION, self._poll, self._queues[message.source])

    def _poll(self, queue):
        while queue.room and (messages := queue.batch()):
            queue.room -= 1
            self._with_a_function |= {message.receipt: (message, self.now()) for message in messages}
            self.spawn(self._work(queue, messages))

    async def _work(self, queue, messages):
        began = self.now()
        INVOCATION.set(this := Invocation(PROCESSOR * len({message.body for message in messages})))
        assert not await Batch(self, self._courier.deliver, lambda: math.inf).work(messages)
        await asyncio.sleep(this.seconds)
        self.used["FIFO requests"] += 2
        self._bill("Courier", self.now() - began)
        queue.room += 1
        for message in messages:
            self._let_go(message.receipt)
        self.loop.call_later(trips.QUEUE_TO_FUNCTION, self._poll, queue)

    def _invoke(self, function, handle, *arguments):
        INVOCATION.set(this := Invocation(PROCESSOR))
        result = handle(*arguments)
        self._bill(function, this.seconds)
        return result

    def _bill(self, function, seconds):
        gigabytes = int(RESOURCES[function]["Properties"]["MemorySize"]) / 1024
        self.used.update({"Lambda calls": 1, "GB-seconds": seconds * gigabytes})
