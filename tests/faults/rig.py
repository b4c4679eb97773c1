"""The real handlers on SQLite, between a simulated Telegram and simulated queues, all ruled by one seed."""

import asyncio
import heapq
import itertools
import logging
import random
import tempfile
from collections import Counter, defaultdict, deque
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from unittest.mock import patch

from handlers.courier.courier import Courier
from handlers.games import groups
from handlers.games.startup import introduce
from handlers.games.timers import ring
from handlers.services import Services
from handlers.storage.unit_of_work import UnitOfWork
from handlers.updates.receive import receive
from infra.queue.retries import OUTAGES, back_off
from infra.simulator.api.messaging import PICTURE_SIGNATURES
from infra.simulator.telegram import Telegram
from infra.store.sqlite import SqliteStore
from tests.faults.parts import DirectMessenger, ShakyQueue, ShakyStore

START = 1_800_000_000.0
MEMORY = "/dev/shm" if Path("/dev/shm").is_dir() else None
MOST_EVENTS = 200_000


class Crash(BaseException):
    """The process dies: no handler can catch it, and it has no further effect."""


@dataclass
class Invocation:
    kind: str
    update: int | None = None
    dead: bool = False
    effects: int = 0
    sent: list = field(default_factory=list)


class Rig(logging.Handler):
    """`odds` gives the chance of each fault at each opportunity. `crash_at` picks one crash point, from 0."""

    def __init__(self, seed, odds=None, *, paced=False, couriers=1, crash_at=None):
        super().__init__()
        self.dice, self.odds, self.crash_at = random.Random(f"rig {seed}"), dict(odds or {}), crash_at
        self.time, self.counts = START, Counter()
        self.telegram = Telegram(self.now, rate_limits=paced)
        self.telegram.lose_ephemeral = partial(self.happens, "ephemeral_lost")
        self.watchers, self.running, self.dead_letters, self.errors, self.logged = [], [], [], [], set()
        self.unrecorded = set()
        """Messages that the bot cannot know it sent, after a crash or an unknown outcome."""
        self.held_up, self.dates = {}, {}
        """By update: seconds that it is to be late by, and the date of a message."""
        self.lanes, self.timers = defaultdict(deque), Counter()
        self._events, self._order = [], itertools.count()
        entropy = partial(random.Random(f"entropy {seed}").getrandbits, 128)
        self.services = Services(ShakyStore(self), ShakyQueue(self), self.now, entropy, lambda _: None, paced)
        self._couriers = [self._fresh_courier() for _ in range(couriers)]

    def __enter__(self):
        self.exits = ExitStack()
        folder = self.exits.enter_context(tempfile.TemporaryDirectory(dir=MEMORY))
        self.store = self.exits.enter_context(closing(SqliteStore(Path(folder, "bot.db"))))
        self._loop = self.exits.enter_context(closing(asyncio.new_event_loop()))
        self._calm = Services(self.store, None, self.now)
        introduce(self._calm, self.telegram.bot_id, self.telegram.username)
        # Drawing the chart would take a quarter of a short game's time, and it has no side effects.
        self.exits.enter_context(patch("infra.chart.race.race_chart", lambda *_: PICTURE_SIGNATURES[0]))
        logger = logging.getLogger("handlers")
        self.exits.callback(logger.setLevel, logger.level)
        self.exits.callback(setattr, logger, "propagate", logger.propagate)
        self.exits.callback(logger.removeHandler, self)
        logger.setLevel(logging.DEBUG)
        logger.addHandler(self)
        logger.propagate = False
        return self

    def __exit__(self, *_):
        self.exits.close()

    def emit(self, record):
        self.logged.add(line := self.format(record))
        if record.levelno >= logging.ERROR:
            self.errors.append(line)

    def now(self):
        return self.time

    def uow(self):
        """For looking at the store, without faults."""
        return UnitOfWork(self._calm)

    def stored(self, chat):
        return groups.of_chat(self.uow(), chat.old_id or chat.id)

    def tell(self, event, *details):
        for watcher in self.watchers:
            if listener := getattr(watcher, event, None):
                listener(*details)

    def after(self, seconds, action, kind="other"):
        heapq.heappush(self._events, (self.time + seconds, next(self._order), kind, action))

    def run(self, seconds=float("inf"), until=lambda: False):
        """Until that time has passed, the condition holds, or nothing more will ever happen."""
        end = self.time + seconds
        self._collect_updates()
        for _ in range(MOST_EVENTS):
            if until():
                return
            if not self._events or self._events[0][0] > end:
                self.time = self.time if end == float("inf") else end
                return
            self._do(heapq.heappop(self._events))
        raise AssertionError("It never comes to rest")

    def happens(self, fault):
        if (chance := self.odds.get(fault)) and self.dice.random() < chance:
            self.counts[fault] += 1
            return True
        return False

    def pause(self, *, effect):
        """The moment before a call to the outside: the process may die, or another may get ahead of it."""
        this = self.running[-1]
        if this.dead:
            raise Crash
        if len(self.running) == 1 and self.happens("race"):
            self._let_another_in(this)
        if effect:
            this.effects += 1
            self._crash_point(this)

    def take_time(self, seconds):
        """A slow call, during which people and the other functions go on."""
        end = self.time + seconds
        while len(self.running) == 1 and self._do_first(("webhook", "clock", "player"), before=end):
            pass
        self.time = max(self.time, end)

    def wake(self, lane, body):
        waiting = self.lanes[lane]
        if not waiting:
            self.after(self.dice.uniform(0.01, 0.2), partial(self._deliver, lane), "courier")
        if body not in itertools.islice(waiting, 1, None):  # Both runtimes merge twins that have not begun.
            waiting.append(body)

    def set_timer(self, body, delay):
        self.timers[body] += 1
        self.after(delay, partial(self._ring, body), "clock")

    def sent(self, message, *, confirmed):
        self.running[-1].sent.append(message)
        if not confirmed:
            self.unrecorded.add(message)
        self.tell("shown", message)

    def answer(self, answer):
        self.tell("answered", answer)
        params = {"callback_query_id": answer.query_id, "text": answer.text, "url": answer.url}
        self.telegram.call("answerCallbackQuery", params)

    def _do(self, event):
        self.time = max(self.time, event[0])
        event[3]()
        self._collect_updates()

    def _collect_updates(self):
        for update in self.telegram.take_updates():
            late = self.dice.uniform(1, 25) if self.happens("update_late") else 0.05
            late += self.held_up.pop(update["update_id"], 0)
            self.dates[update["update_id"]] = update.get("message", {}).get("date")
            self.after(late, partial(self._receive, update), "webhook")

    def _let_another_in(self, this):
        # One event loop cannot run inside another, so a courier is overtaken only by the other functions.
        rivals = ("webhook", "clock", "player") + (() if this.kind == "courier" else ("courier",))
        for _ in range(self.dice.randint(1, 4)):
            self._do_first(rivals, before=self.time + 3)

    def _do_first(self, kinds, before):
        """Returns whether an event of those kinds was due by then."""
        if soon := [event for event in self._events if event[2] in kinds and event[0] < before]:
            self._events.remove(event := min(soon))
            heapq.heapify(self._events)
            self._do(event)
        return bool(soon)

    def _crash_point(self, this):
        self.counts["crash_points"] += 1
        chosen = self.counts["crash_points"] - 1 == self.crash_at
        self.counts["crash"] += chosen
        if chosen or self.happens("crash"):
            this.dead = True
            raise Crash

    def _invoke(self, this, function):
        """Returns whether the function's success was reported to whoever called it."""
        self.running.append(this)
        try:
            function()
            if this.effects:
                self._crash_point(this)
        except OUTAGES:
            return False
        except Crash:
            self.services.cache.clear()
            return False
        finally:
            self.running.pop()
        return True

    def _receive(self, update, attempt=1):
        this, answers = Invocation("webhook", update.get("update_id")), []
        if not self._invoke(this, lambda: answers.append(receive(self.services, update))):
            self.after(back_off(attempt, 30) - 1, partial(self._receive, update, attempt + 1), "webhook")
            return
        self.tell("acknowledged", update, answers[0])
        if answers[0]:
            self.answer(answers[0])
        if self.happens("update_doubled"):
            self.after(self.dice.uniform(0, 8), partial(self._receive, update), "webhook")

    def _ring(self, body, attempt=1):
        if self._invoke(Invocation("clock"), partial(ring, self.services, body)):
            self.timers -= Counter([body])
        else:
            self.after(back_off(attempt, 30), partial(self._ring, body, attempt + 1), "clock")

    def _deliver(self, lane, attempt=1):
        this, waiting = Invocation("courier"), self.lanes[lane]
        place = self.dice.randrange(len(self._couriers))
        courier, unsaved = self._couriers[place]
        done = self._invoke(this, lambda: self._loop.run_until_complete(courier.deliver(waiting[0])))
        if done:
            unsaved.pop(lane, None)
            waiting.popleft()
            if waiting:
                self.after(0.01, partial(self._deliver, lane), "courier")
            else:
                self.tell("delivered", lane)
            return
        # One courier remembers what it could not save, until it dies. Another cannot know.
        unsaved.setdefault(lane, []).extend(this.sent)
        if this.dead or len(self._couriers) > 1:
            self.unrecorded.update(*unsaved.values())
        if this.dead:
            self._couriers[place] = self._fresh_courier()
        pause = self.dice.uniform(1, 20) if this.dead else back_off(attempt, 30)
        self.after(pause, partial(self._deliver, lane, attempt + 1), "courier")

    def _fresh_courier(self):
        return Courier(self.services, DirectMessenger(self), self._sleep), {}

    async def _sleep(self, seconds):
        self.time += seconds
