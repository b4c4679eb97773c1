"""A lane's outbox, as calls. An entry is deleted only once it is out, so none is lost."""

import logging
from collections.abc import Iterator
from functools import partial

from handlers.courier.calls import Call
from handlers.courier.compose import compose
from handlers.courier.pacing import Pacer, Urgency
from handlers.storage.chats import ChatRecord, Group
from handlers.storage.keys import GroupChat
from handlers.storage.ledger import Ledger
from handlers.storage.outbox import GameMessage, Job, OutboxMessage, TextMessage
from handlers.storage.queue_messages import Wake
from handlers.storage.record import Damaged, NewerFormat
from handlers.storage.unit_of_work import UnitOfWork
from infra.store.base import StoreUnavailable
from infra.telegram.errors import CannotPost, MessageGone, Rejected, TopicGone, TryAgain, Upgraded
from infra.telegram.messages import Message, Messenger

log = logging.getLogger(__name__)

UPLOAD_ATTEMPTS = 3
BACKLOG_FOR_ONE_ASKER = 3


class Outbox:
    """Entries are known by their numbers, and are in that order."""

    def __init__(self, uow: UnitOfWork, chat: ChatRecord, ledger: Ledger) -> None:
        self._uow, self._chat, self._ledger = uow, chat, ledger
        self.messages: dict[int, OutboxMessage] = {}
        self.jobs: dict[int, Job] = {}
        self._composed: dict[int, list[Message]] = {}
        self._finished: list[int] = []
        self._left_for_a_later_release = False
        self._bodies = uow.outbox.bodies(chat.lane) if chat.outbox_number != ledger.cleared else {}
        # A later one is newer than the game that it would be drawn from, and has a wake of its own.
        for number in [number for number in self._bodies if number <= chat.outbox_number]:
            try:
                self._open(number)
            except NewerFormat as error:
                self._leave(number, error)
            except Damaged:
                self.bury(number)

    @property
    def is_empty(self) -> bool:
        return not (self.messages or self.jobs or self._left_for_a_later_release)

    def finish(self, number: int) -> None:
        self.messages.pop(number, None)
        self.jobs.pop(number, None)
        self._ledger.parts.pop(number, None)
        self._ledger.attempts.pop(number, None)
        self._finished.append(number)

    def bury(self, number: int) -> None:
        log.exception("Buried outbox entry %d, which cannot be handled", number)
        self._uow.services.queue.bury(Wake(lane=self._chat.lane, failed_post=self._bodies[number]).dump())
        self.finish(number)

    def drop_messages(self) -> None:
        for number in list(self.messages):
            self.finish(number)

    def delete_finished(self) -> None:
        """One by one, as a transaction costs double. At worst a crash here repeats the later messages."""
        while self._finished:
            uow = UnitOfWork(self._uow.services)
            uow.outbox.delete(self._chat.lane, self._finished[0])
            uow.commit()
            del self._finished[0]

    def thin(self, pacer: Pacer, now: float) -> None:
        """Drop replies that a later one makes pointless, and all but the last few of a flood."""
        later: list[OutboxMessage] = []
        for number, item in reversed(list(self.messages.items())):
            if isinstance(item, GameMessage):
                continue
            backlog = sum(other.asker == item.asker for other in later if not isinstance(other, GameMessage))
            flood = pacer.asker_free_at(item.asker) > now and backlog >= BACKLOG_FOR_ONE_ASKER
            if flood or any(self._supersedes(other, item) for other in later):
                self.finish(number)
            else:
                later.append(item)

    def calls(self, messenger: Messenger) -> Iterator[Call]:
        in_group = isinstance(self._chat.destination, GroupChat)
        # A picture that has failed once steps back, so that it does not hold up the result behind it.
        for number, item in sorted(
            self.messages.items(), key=lambda entry: entry[0] in self._ledger.attempts
        ):
            send = partial(self._send, messenger, number, item)
            if isinstance(item, GameMessage):
                yield Call(Urgency.REVEAL, send, topic=item.topic)
            else:
                # In private, "you're in" comes before the turn.
                urgency, asker = (Urgency.REPLY, item.asker) if in_group else (Urgency.REVEAL, None)
                yield Call(urgency, send, asker, partial(self.finish, number), item.topic)

    def _open(self, number: int) -> None:
        if (entry := self._uow.outbox.get(self._chat.lane, number)) is None:
            return
        if isinstance(entry.item, Job):
            self.jobs[number] = entry.item
        else:
            self.messages[number] = entry.item

    def _leave(self, number: int, error: NewerFormat) -> None:
        log.error("Left outbox entry %d unsent: %s", number, error)
        self.messages.pop(number, None)
        self._left_for_a_later_release = True

    def _supersedes(self, later: OutboxMessage, earlier: OutboxMessage) -> bool:
        if isinstance(later, TextMessage) and isinstance(earlier, TextMessage) and earlier.replaces:
            return later.replaces == earlier.replaces
        return self._uow.services.paced and later == earlier

    async def _send(self, messenger: Messenger, number: int, item: OutboxMessage) -> None:
        if (parts := self._parts(number, item)) is None:
            return
        sent = self._ledger.parts.get(number, 0)
        try:
            for part in parts[sent : sent + 1]:
                await self._send_part(messenger, item, part)
        except (TopicGone, MessageGone) as error:
            self._redirect(number, item, error)
            return
        except CannotPost:
            if not self._has_outlived_its_topic(item):
                raise
            item.topic = None
            return
        except Rejected:
            log.error("Telegram refused outbox entry %d for good", number)
        except TryAgain:
            if parts[sent].upload:
                self._ledger.attempts[number] = self._ledger.attempts.get(number, 0) + 1
                if self._ledger.attempts[number] >= UPLOAD_ATTEMPTS:
                    self.finish(number)
            raise
        self._ledger.parts[number] = sent + 1
        if sent + 1 >= len(parts):
            self.finish(number)

    async def _send_part(self, messenger: Messenger, item: OutboxMessage, part: Message) -> None:
        chat = self._chat.destination.id
        if isinstance(item, TextMessage) and item.replaces and item.replaces[0] == chat:
            try:
                await messenger.edit(chat, item.replaces[1], part)
            except Upgraded:
                raise MessageGone from None
        else:
            await messenger.send(chat, part, item.topic)

    def _has_outlived_its_topic(self, item: OutboxMessage) -> bool:
        """Nobody reopens a topic for a game that is over, so its last messages go to General."""
        if not isinstance(item, GameMessage) or item.topic is None:
            return False
        live = self._chat.live_game if isinstance(self._chat, Group) else None
        return live is None or live.id != item.game

    def _redirect(self, number: int, item: OutboxMessage, error: Exception) -> None:
        """Try next as a new message, or in the General topic."""
        if isinstance(error, MessageGone) and isinstance(item, TextMessage) and item.replaces:
            item.replaces = None
        elif item.topic is not None:
            item.topic = None
        else:
            self.finish(number)

    def _parts(self, number: int, item: OutboxMessage) -> list[Message] | None:
        if number not in self._composed:
            try:
                self._composed[number] = compose(self._uow, self._chat, item)
            except StoreUnavailable:
                raise
            except NewerFormat as error:
                self._leave(number, error)
            except Exception:
                self.bury(number)
        return self._composed.get(number)
