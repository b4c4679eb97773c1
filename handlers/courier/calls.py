"""The calls that bring one chat's messages in line with its screens."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from hashlib import blake2b

from handlers.courier.pacing import Urgency
from handlers.storage.keys import Destination, PrivateChat
from handlers.storage.ledger import ChatLedger, Shown
from handlers.views.screen import Screen
from handlers.views.text import split
from infra.telegram.errors import MessageGone, Rejected, Upgraded
from infra.telegram.messages import Message, Messenger

MOST_COPIES = 3
"""Of a private turn. A board has one, as each copy's edits would come out of the group's allowance."""
ANYONE = 0
"""The asker of a board that is shown again."""
UNKNOWN = ""
"""The digest of a message whose edit may or may not have happened."""
NOT_SENT = 0
"""Stands for the id of a message that Telegram refused for good."""


@dataclass(frozen=True)
class Call:
    urgency: Urgency
    make: Callable[[], Awaitable[None]]
    """Calls Telegram once, and records the outcome so that the same call is not planned again."""
    asker: int | None = None
    drop: Callable[[], None] | None = None
    """Gives it up, if it is not worth waiting for while the bot cannot post."""
    topic: int | None = None


class Part:
    """One message of a screen."""

    def __init__(self, screen: Screen, key: str, message: Message) -> None:
        self.screen, self.key, self.message = screen, key, message
        self.digest = blake2b(repr((message, screen.revision)).encode(), digest_size=4).hexdigest()


def parts_of(screen: Screen) -> list[Part]:
    messages = split(screen.text, screen.buttons, prompt=screen.prompt)
    return [Part(screen, screen.key + "+" * place, message) for place, message in enumerate(messages)]


class Reconciler:
    def __init__(
        self,
        messenger: Messenger,
        chat: Destination,
        topic: int | None,
        state: ChatLedger,
        screens: Sequence[Screen],
    ) -> None:
        self._messenger, self._chat, self._topic, self._state = messenger, chat, topic, state
        self._private = isinstance(chat, PrivateChat)
        self._parts = [
            part
            for screen in screens
            if screen.send or screen.key in state.screens
            for part in parts_of(screen)
        ]
        wanted = {part.key for part in self._parts}
        for key in [key for key in state.screens if key not in wanted]:
            gone = state.screens.pop(key)
            state.retired += gone.messages if gone.buttons else ()

    @property
    def has_unsent_turn(self) -> bool:
        """Whether the game is waiting on a turn that this chat has not been sent."""
        return any(part.screen.awaited and part.key not in self._state.screens for part in self._parts)

    def calls(self) -> Iterator[Call]:
        for part in self._parts:
            yield from (replace(call, topic=self._topic) for call in self._calls_for(part))
        for message_id in self._state.retired[:1]:
            yield Call(Urgency.WAITING, partial(self._retire, message_id), drop=self._state.retired.clear)

    def _calls_for(self, part: Part) -> Iterator[Call]:
        screen, shown = part.screen, self._state.screens.get(part.key)
        if shown is None:
            if screen.send:
                yield Call(Urgency.PHASE, partial(self._send, part))
            return
        # The copy may have to wait, and the one that is there must keep up meanwhile.
        if screen.send and screen.copies > shown.copies:
            yield Call(Urgency.REPLY, partial(self._send, part), ANYONE)
        if stale := [message_id for message_id, digest in shown.messages.items() if digest != part.digest]:
            urgency = Urgency.PHASE if self._private or screen.stage != shown.stage else Urgency.WAITING
            drop = None if screen.send else partial(self._forget, part.key)
            yield Call(urgency, partial(self._edit, part, shown, stale[-1]), drop=drop)
        elif screen.final:
            self._forget(part.key)

    def _forget(self, key: str) -> None:
        del self._state.screens[key]

    async def _send(self, part: Part) -> None:
        try:
            message_id = await self._messenger.send(self._chat.id, part.message, self._topic)
        except Rejected:
            message_id = NOT_SENT
        shown = self._state.screens.setdefault(part.key, Shown())
        shown.messages[message_id] = part.digest
        shown.copies, shown.stage = part.screen.copies, part.screen.stage
        shown.buttons |= bool(part.message.buttons)
        for old in list(shown.messages)[: -MOST_COPIES if self._private else -1]:
            del shown.messages[old]
            self._state.retired += [old] if shown.buttons else []

    async def _edit(self, part: Part, shown: Shown, message_id: int) -> None:
        shown.messages[message_id] = UNKNOWN
        shown.buttons |= bool(part.message.buttons)
        try:
            if message_id == NOT_SENT:
                raise MessageGone
            await self._messenger.edit(self._chat.id, message_id, replace(part.message, prompt=False))
        except (MessageGone, Upgraded):  # Sending it again also finds out where an upgraded group went.
            del shown.messages[message_id]
            if not shown.messages:
                self._forget(part.key)
            return
        except Rejected:
            pass
        shown.messages[message_id], shown.stage = part.digest, part.screen.stage

    async def _retire(self, message_id: int) -> None:
        with suppress(MessageGone, Rejected, Upgraded):
            if message_id != NOT_SENT:
                await self._messenger.remove_buttons(self._chat.id, message_id)
        self._state.retired.remove(message_id)
