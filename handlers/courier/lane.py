"""A lane's records, as one wake of the courier has read them and has yet to save them."""

from contextlib import suppress
from typing import Self

from handlers.courier.outbox import Outbox
from handlers.services import Services
from handlers.storage.chats import ChatRecord, Group
from handlers.storage.keys import Lane
from handlers.storage.unit_of_work import UnitOfWork
from infra import logs
from infra.store.base import Conflict


class LaneState:
    def __init__(self, uow: UnitOfWork, chat: ChatRecord) -> None:
        self.uow, self.chat, self.lane = uow, chat, chat.lane
        self.game = chat.live_game if isinstance(chat, Group) else None
        self.ledger = uow.ledgers.edit(self.lane)
        self.outbox = Outbox(uow, chat, self.ledger)
        self._landmark = self.ledger.of(chat.destination).landmark

    @classmethod
    def load(cls, services: Services, lane: Lane) -> Self | None:
        uow = UnitOfWork(services)
        chat = uow.chat_of(lane)
        if isinstance(chat, Group):
            logs.note(group=chat.id, game=chat.game and chat.game.id)
        return cls(uow, chat) if chat else None

    def has_links_to_draw(self) -> bool:
        """Invitations link to the lobby, and turns to the group. Their target has only just been sent."""
        invited = isinstance(self.chat, Group) and self.chat.match and self.chat.match.invited
        turns_had_none = self.game and self.game.round and not self._landmark
        return (
            bool(invited or turns_had_none)
            and self._landmark != self.ledger.of(self.chat.destination).landmark
        )

    def save(self) -> None:
        self.outbox.delete_finished()
        self.outbox.backlog.store_long_merges()
        if self.outbox.is_empty:
            self.ledger.cleared, self.ledger.parts, self.ledger.attempts = self.chat.outbox_number, {}, {}
        with suppress(Conflict):  # An earlier try at this write landed after all.
            self.uow.commit()
