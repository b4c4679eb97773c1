"""A lane's outbox, as calls. An entry is deleted only once it is out, so none is lost."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from handlers.courier import temporary
from handlers.courier.backlog import Backlog
from handlers.courier.calls import Call, digest_of, part_key
from handlers.courier.compose import compose, excuse_for
from handlers.courier.pacing import Pacer, Urgency
from handlers.games.groups import is_over
from handlers.storage.allowance import Tier
from handlers.storage.chats import ChatRecord, Group
from handlers.storage.keys import GroupChat
from handlers.storage.ledger import Ledger, Shown
from handlers.storage.outbox import (
    EphemeralMessage,
    ExportMessage,
    GameMessage,
    Job,
    OutboxMessage,
    TextMessage,
)
from handlers.storage.queue_messages import Wake
from handlers.storage.record import Damaged, NewerFormat
from handlers.storage.unit_of_work import UnitOfWork
from handlers.views.reveal import reveal_key
from infra.store.base import StoreUnavailable
from infra.telegram.errors import (
    CannotPost,
    MessageGone,
    Rejected,
    TelegramFailure,
    TopicGone,
    TryAgain,
    Upgraded,
    UploadForbidden,
)
from infra.telegram.messages import Message, Messenger

log = logging.getLogger(__name__)

ATTEMPTS = 3
"""For an upload, and for anything that Telegram refuses."""


class Outbox:
    """Entries are known by their numbers, and are in that order."""

    def __init__(self, uow: UnitOfWork, chat: ChatRecord, ledger: Ledger) -> None:
        self._uow, self._chat, self._ledger = uow, chat, ledger
        self.messages: dict[int, OutboxMessage] = {}
        self.ephemeral: dict[int, EphemeralMessage] = {}
        self.jobs: dict[int, Job] = {}
        self.payers: dict[int, int | None] = {}
        """Of the jobs."""
        self._composed: dict[int, list[Message]] = {}
        self.backlog = Backlog(uow.services, chat.lane, self.messages)
        self._finished: list[int] = []
        self._left_for_a_later_release = False
        self.export_failed = False
        self._bodies = uow.outbox.bodies(chat.lane) if chat.outbox_number != ledger.cleared else {}
        # A later one is newer than the game that it would be drawn from, and has a wake of its own.
        for number in [number for number in self._bodies if number <= chat.outbox_number]:
            try:
                self._open(number)
            except NewerFormat as error:
                self._leave(number, error)
            except Damaged:
                self.bury(number)
        self._drop_stale()

    @property
    def is_empty(self) -> bool:
        return not (self.messages or self.ephemeral or self.jobs or self._left_for_a_later_release)

    def finish(self, number: int) -> None:
        self.messages.pop(number, None)
        self.ephemeral.pop(number, None)
        self.jobs.pop(number, None)
        self._ledger.parts.pop(number, None)
        self._ledger.attempts.pop(number, None)
        self._finished += [number, *self.backlog.merged.pop(number, ())]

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
        pointless, merged_into = self.backlog.thin(pacer, now)
        for number in merged_into:
            self._composed.pop(number, None)
        for number in pointless:
            self.finish(number)

    def calls(self, messenger: Messenger) -> Iterator[Call]:
        in_group = isinstance(self._chat.destination, GroupChat)
        # An upload that has failed once steps back, so that it does not hold up the result behind it.
        for number, item in sorted(self.messages.items(), key=lambda entry: self._has_failed_upload(*entry)):
            send = partial(self._send, messenger, number, item)
            if isinstance(item, GameMessage):
                yield Call(Urgency.REVEAL, send, topic=item.topic)
            else:
                # In private, "you're in" comes before the turn.
                urgency, asker = (Urgency.REPLY, item.asker) if in_group else (Urgency.REVEAL, None)
                held = item.not_before if isinstance(item, TextMessage) else 0
                drop, tier = partial(self.finish, number), None if in_group else Tier.SIDE
                yield Call(urgency, send, asker, drop, item.topic, held, private_tier=tier)

    def _drop_stale(self) -> None:
        texts = {number: item for number, item in self.messages.items() if isinstance(item, TextMessage)}
        for number, item in list(texts.items()):
            if item.stands_for and is_over(self._uow, item.stands_for):
                self.finish(number)
                del texts[number]
        being_edited = {item.replaces[1] for item in texts.values() if item.replaces}
        temporary.retire_stale(self._uow, self._ledger.of(self._chat.destination), being_edited)

    def _has_failed_upload(self, number: int, item: OutboxMessage) -> bool:
        return number in self._ledger.attempts and item.kind in ("chart", "export")

    def _open(self, number: int) -> None:
        if (entry := self._uow.outbox.get(self._chat.lane, number)) is None:
            return
        if isinstance(entry.item, Job):
            self.jobs[number], self.payers[number] = entry.item, entry.payer
        elif isinstance(entry.item, EphemeralMessage):
            self.ephemeral[number] = entry.item
        else:
            self.messages[number] = entry.item

    def _leave(self, number: int, error: NewerFormat) -> None:
        log.error("Left outbox entry %d unsent: %s", number, error)
        self.messages.pop(number, None)
        self._left_for_a_later_release = True

    async def _send(self, messenger: Messenger, number: int, item: OutboxMessage) -> None:
        if (parts := self._parts(number, item)) is None:
            return
        sent = self._ledger.parts.get(number, 0)
        try:
            for part in parts[sent : sent + 1]:
                message_id = await self._send_part(messenger, item, part)
                self._note(item, message_id, parts, sent)
        except (TopicGone, MessageGone) as error:
            self._redirect(number, item, error)
            return
        except CannotPost:
            if not self._has_outlived_its_topic(item):
                raise
            item.topic = None
            return
        except (Rejected, TryAgain) as failure:
            if not self._give_up(number, item, parts[sent], failure):
                raise
            return
        self._ledger.parts[number] = sent + 1
        if sent + 1 >= len(parts):
            self.finish(number)

    def _give_up(self, number: int, item: OutboxMessage, part: Message, failure: TelegramFailure) -> bool:
        """Counts the failure. An upload that is given up is replaced by the reason."""
        if isinstance(failure, TryAgain) and not part.upload:
            return False
        tries = self._ledger.attempts[number] = self._ledger.attempts.get(number, 0) + 1
        forbidden = isinstance(failure, UploadForbidden)
        if not forbidden and (isinstance(failure, Rejected) or tries >= ATTEMPTS):
            log.error("Attempt %d at a %s message failed: %s", tries, item.kind, failure)
        if tries < ATTEMPTS and not forbidden:
            return False
        self.export_failed |= isinstance(item, ExportMessage)
        if part.upload and (excuse := excuse_for(self._uow, self._chat, item, forbidden=forbidden)):
            self._composed[number] = [replace(excuse, silent=True)]
            del self._ledger.attempts[number]
        else:
            self.finish(number)
        return True

    async def _send_part(self, messenger: Messenger, item: OutboxMessage, part: Message) -> int:
        chat = self._chat.destination.id
        if isinstance(item, TextMessage) and item.replaces and item.replaces[0] == chat:
            try:
                await messenger.edit(chat, message_id := item.replaces[1], part)
            except Upgraded:
                raise MessageGone from None
            return message_id
        return await messenger.send(chat, part, item.topic)

    def _note(self, item: OutboxMessage, message_id: int, parts: list[Message], place: int) -> None:
        """Some messages have to be found again."""
        state = self._ledger.of(self._chat.destination)
        if isinstance(item, TextMessage):
            temporary.note(state, message_id, item.stands_for)
        elif isinstance(item, GameMessage) and item.kind == "reveal":
            state.landmark = message_id
            if parts[-1].buttons:  # From here on it is a screen, which loses its button after the break.
                key = part_key(reveal_key(item.game, item.round), place)
                state.screens[key] = Shown(messages={message_id: digest_of(parts[place])}, keep=True)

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
                self._composed[number] = compose(self._uow, self._chat, self._ledger, item)
            except StoreUnavailable:
                raise
            except NewerFormat as error:
                self._leave(number, error)
            except Exception:
                self.bury(number)
        return self._composed.get(number)
