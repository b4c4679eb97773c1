"""The real handlers on SQLite, talking over HTTP to the simulator, with the clock and the dice held."""

import asyncio
import logging
import random
from contextlib import ExitStack, closing
from datetime import UTC, datetime

from handlers.courier.courier import Courier
from handlers.games import groups
from handlers.games.startup import introduce
from handlers.games.sweep import LOOKS_AHEAD, SWEEP_EVERY, sweep
from handlers.games.timers import ring
from handlers.services import Services
from handlers.storage.keys import AlarmsPartition
from handlers.storage.unit_of_work import UnitOfWork
from handlers.updates.receive import receive
from infra.simulator.server import Server
from infra.simulator.telegram import Telegram
from infra.store.sqlite import SqliteStore
from infra.telegram.client import TelegramClient

NOON = datetime(2027, 3, 10, 12, tzinfo=UTC).timestamp()


class HeldQueue:
    """Nothing moves until the test says so."""

    def __init__(self, now):
        self.now = now
        self.wakes, self.timers, self.dead = [], [], []

    def send(self, lane, body, side=False):
        self.wakes.append(body)

    def send_later(self, body, delay):
        self.timers.append((self.now() + delay, body))

    def bury(self, body):
        self.dead.append(body)


class Errors(logging.Handler):
    def __init__(self):
        super().__init__(logging.ERROR)
        self.logged = []

    def emit(self, record):
        self.logged.append(self.format(record))


class World:
    """A logged error fails the test at the next `settle`, unless `errors_expected` is set.

    Its people act in no time, so the guards against double taps are off unless a `reaction_time` is given.
    """

    def __init__(self, folder, *, paced=False, seed=1, allowed_chats=(), reaction_time=0):
        self.folder, self.time, self.time_to_read = folder, NOON, 4 * reaction_time
        self.telegram = Telegram(self.now, rate_limits=paced)
        self.errors, self.errors_expected = Errors(), False
        dice = random.Random(seed)
        self.options = {
            "entropy": lambda: dice.getrandbits(128),
            "paced": paced,
            "reaction_time": reaction_time,
            "allowed_chats": frozenset(allowed_chats),
        }
        self.exits = ExitStack()

    def __enter__(self):
        logging.getLogger().addHandler(self.errors)
        self.exits.callback(logging.getLogger().removeHandler, self.errors)
        self.start()
        return self

    def __exit__(self, *_):
        self.exits.close()

    def now(self):
        return self.time

    async def sleep(self, seconds):
        due = self.time + seconds
        await asyncio.sleep(0)  # The other chats begin their waits from the same moment.
        self.time = max(self.time, due)

    def start_server(self):
        self.run = self.exits.enter_context(asyncio.Runner()).run
        return self.enter(Server(self.telegram))

    def start(self):
        server = self.start_server()
        self.store = self.open_store()
        self.queue = HeldQueue(self.now)
        self.services = Services(self.store, self.queue, self.now, sleep=lambda _: None, **self.options)
        self.client = self.enter(TelegramClient(self.telegram.token, server.url))
        self.courier = Courier(self.services, self.client, self.sleep)
        introduce(self.services, self.telegram.bot_id, self.telegram.username)

    def open_store(self):
        store = self.exits.enter_context(closing(SqliteStore(self.folder / "poison.sqlite3")))
        store._db.execute("PRAGMA synchronous = OFF")  # No power is cut here.
        return store

    def enter(self, context):
        self.exits.callback(lambda: self.run(context.__aexit__(None, None, None)))
        return self.run(context.__aenter__())

    def receive(self, update):
        if answer := receive(self.services, update):
            self.run(self.client.respond(answer))

    def take_updates(self):
        """The webhook's part alone: the courier has yet to hear of them."""
        for update in self.telegram.take_updates():
            self.receive(update)

    def deliver(self):
        """Returns whether there was anything to do."""
        wakes, self.queue.wakes = dict.fromkeys(self.queue.wakes), []
        for body in wakes:
            self.run(self.courier.deliver(body))
        due = [timer for timer in self.queue.timers if timer[0] <= self.time]
        for timer in due:
            self.queue.timers.remove(timer)
            self.ring(timer[1])
        return bool(wakes or due)

    def ring(self, body):
        ring(self.services, body)

    def settle(self):
        """Let everything happen that can without time passing."""
        self.take_updates()
        for _ in range(100):
            if not self.deliver():
                break
        else:
            raise AssertionError("The courier keeps waking itself")
        assert self.errors_expected or not self.errors.logged, self.errors.logged

    def wait(self, seconds):
        """Let time pass, with each timer firing when it is due, and each sweep that has something to do."""
        end = self.time + seconds
        self.settle()
        while self.time < end:
            sweep_at = self.next_sweep(end)
            self.time = min([end, sweep_at, *(due for due, _ in self.queue.timers)])
            if self.time == sweep_at:
                self.sweep()
            self.settle()

    def next_sweep(self, end):
        after = self.time
        if end // SWEEP_EVERY > after // SWEEP_EVERY:
            alarms = UnitOfWork(self.services).alarms.all_readable(AlarmsPartition())
            after = max(after, min([end, *(alarm.due - LOOKS_AHEAD - 1 for alarm in alarms)]))
        return (after // SWEEP_EVERY + 1) * SWEEP_EVERY

    def sweep(self):
        sweep(self.services)

    def stored(self, chat):
        """The group's record, as it is stored."""
        return groups.of_chat(UnitOfWork(self.services), chat.id)

    def everything_stored(self):
        items = [item for partition in self.store.partitions() for item in self.store.query(partition, "")]
        return "\n".join(f"{item.partition} {item.key} {item.body}" for item in items)
