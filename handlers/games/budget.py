"""Each sender's budget, in write units, which bounds what one account can cost the owner.

A process keeps count in memory, and stores a sender's spending only when that has grown large. So an ordinary
tap reads and writes nothing for it, and neither does one that is refused.
"""

import logging
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

from handlers.services import Services
from handlers.storage.keys import SenderPartition
from handlers.storage.record import DAY, Unreadable
from handlers.storage.unit_of_work import UnitOfWork, transact
from infra.queue.base import Queue
from infra.store.base import StoreUnavailable
from infra.store.meter import MeteredStore

log = logging.getLogger(__name__)

AT_ONCE = 100_000
A_DAY = 250_000
"""Together at most $0.22 on the first day. A game costs each of its players about 1,000."""
STORED_EVERY = 2_000
A_WAKE = 20
"""What the courier's work for it costs, with the queue and a timer."""
A_SECOND = 25
"""Of a function's time."""
MOST_SENDERS = 10_000
TOLD_EVERY = 600


@dataclass
class _Count:
    unstored: float = 0
    refused_until: float = 0
    told_at: float = 0


class _MeteredQueue:
    def __init__(self, queue: Queue) -> None:
        self._queue, self.wakes = queue, 0

    def send(self, lane: str, body: str, *, side: bool = False) -> None:
        self.wakes += 1
        self._queue.send(lane, body, side=side)

    def send_later(self, body: str, delay: int) -> None:
        self._queue.send_later(body, delay)

    def bury(self, body: str) -> None:
        self._queue.bury(body)


def wait_for(services: Services, sender: int) -> float:
    """Seconds until they may go on."""
    return max(0, _count(services, sender).refused_until - services.now())


def is_to_be_told(services: Services, sender: int) -> bool:
    """Telling them in a message spends Telegram's allowance, so it is not done each time."""
    count, now = _count(services, sender), services.now()
    if now - count.told_at < TOLD_EVERY:
        return False
    count.told_at = now
    return True


@contextmanager
def charged_to(services: Services, sender: int | None) -> Iterator[Services]:
    """What is done through the services that it gives comes out of the sender's budget, jobs included."""
    if sender is None:
        yield services
        return
    store, queue, began = MeteredStore(services.store), _MeteredQueue(services.queue), services.now()
    yield replace(services, store=store, queue=queue, payer=sender)
    count = _count(services, sender)
    count.unstored += store.units + A_WAKE * queue.wakes + A_SECOND * min(services.now() - began, 60)
    if count.unstored >= STORED_EVERY:
        # Their request has been done, and the next one tries again.
        with suppress(StoreUnavailable, Unreadable):
            _store(services, sender, count)


def _store(services: Services, sender: int, count: _Count) -> None:
    def add(uow: UnitOfWork) -> float:
        spending = uow.spending.edit(SenderPartition(sender))
        spending.paid_until = max(spending.paid_until, uow.now) + count.unstored * DAY / A_DAY
        return spending.paid_until

    count.refused_until, count.unstored = transact(services, add) - AT_ONCE * DAY / A_DAY, 0
    if count.refused_until > services.now():
        log.warning("Sender %d has passed their budget", sender)


def _count(services: Services, sender: int) -> _Count:
    counts: OrderedDict[int, _Count] = services.cache.setdefault("spending", OrderedDict())
    count = counts.setdefault(sender, _Count())
    counts.move_to_end(sender)
    if len(counts) > MOST_SENDERS:
        counts.popitem(last=False)
    return count
