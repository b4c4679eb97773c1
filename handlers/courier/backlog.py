"""Keeping a lane's waiting replies few: what is pointless, or part of a flood, is dropped or merged."""

from collections import defaultdict
from contextlib import suppress

from handlers.courier.pacing import Pacer
from handlers.services import Services
from handlers.storage.keys import Lane
from handlers.storage.outbox import ExportMessage, GameMessage, OutboxMessage, TextMessage
from handlers.storage.unit_of_work import UnitOfWork
from handlers.views.text import lines, split
from infra.store.base import MAX_WRITES, Conflict

MOST_FOR_ONE_ASKER = 3
MOST_FOR_A_CROWD = 6
"""For all who have no seat in a game, together."""
MERGED_IN_MEMORY = 5


class Backlog:
    def __init__(self, services: Services, lane: Lane, messages: dict[int, OutboxMessage]) -> None:
        self._services, self._lane, self._messages = services, lane, messages
        self.merged: dict[int, list[int]] = {}
        """By outbox number: the entries whose words it now carries. They are done when it is."""

    def thin(self, pacer: Pacer, now: float) -> tuple[list[int], list[int]]:
        """Returns the entries to drop, and those that have grown. An essential one is never dropped."""
        pointless, grown, seen = list[int](), list[int](), set[object]()
        by_asker: dict[int | None, list[int]] = defaultdict(list)
        crowd: list[int] = []
        for number, item in reversed(list(self._messages.items())):
            if isinstance(item, GameMessage):
                continue
            own, is_of_the_crowd = by_asker[item.asker], item.asker and not pacer.is_player(item.asker)
            has_enough = self._services.paced and len(own) >= MOST_FOR_ONE_ASKER
            crowd_has_enough = self._services.paced and is_of_the_crowd and len(crowd) >= MOST_FOR_A_CROWD
            is_a_flood = crowd_has_enough or (has_enough and pacer.asker_free_at(item.asker) > now)
            is_essential = not isinstance(item, TextMessage) or item.essential
            # A player's reply is not left to wait with a later one to the crowd.
            sameness = self._sameness(number, item, for_the_crowd=bool(is_of_the_crowd))
            is_served = not seen.isdisjoint({sameness, self._sameness(number, item, for_the_crowd=False)})
            if is_served or (is_a_flood and not is_essential):
                pointless.append(number)
                continue
            seen.add(sameness)
            later = own if has_enough else crowd if crowd_has_enough else None
            if later and self._merge(number, into=later[-1]):
                grown.append(later[-1])
            else:
                own.append(number)
                crowd += [number] if is_of_the_crowd else []
        return pointless, grown

    def store_long_merges(self) -> None:
        """Or every wake would read and merge a crowd's replies again."""
        for into, merged in self.merged.items():
            if not MERGED_IN_MEMORY <= len(merged) < MAX_WRITES:
                continue
            uow = UnitOfWork(self._services)
            # One has gone if someone whom it names has been forgotten.
            if all(uow.outbox.get(self._lane, number) for number in (into, *merged)):
                uow.outbox.edit(self._lane, into).item = self._messages[into]
                for number in merged:
                    uow.outbox.delete(self._lane, number)
                with suppress(Conflict):
                    uow.commit()

    def _sameness(self, number: int, item: TextMessage | ExportMessage, *, for_the_crowd: bool) -> object:
        """Of waiting messages for which this is equal, the latest is enough."""
        if isinstance(item, TextMessage) and item.replaces:
            return item.replaces
        if not self._services.paced:
            return number
        if isinstance(item, ExportMessage):
            return item.kind, item.topic
        return item.text, item.buttons, item.topic, item.reply_to, for_the_crowd

    def _merge(self, number: int, into: int) -> bool:
        """Returns whether they fit together."""
        first, second = self._messages[number], self._messages[into]
        if not (isinstance(first, TextMessage) and isinstance(second, TextMessage)):
            return False
        text = lines(first.text, second.text)
        if not (first.mergeable and second.mergeable) or first.topic != second.topic or len(split(text)) > 1:
            return False
        second.text, second.buttons, second.about = text, (), sorted({*first.about, *second.about})
        self.merged.setdefault(into, []).extend([number, *self.merged.pop(number, ())])
        del self._messages[number]
        return True
