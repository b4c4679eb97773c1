"""The calls that bring one chat's messages in line with its screens."""

import logging
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from hashlib import blake2b
from math import inf

from handlers.courier.pacing import TIERS, Urgency
from handlers.storage.allowance import Tier
from handlers.storage.keys import Destination, PrivateChat
from handlers.storage.ledger import ChatLedger, Shown
from handlers.views.screen import Screen
from handlers.views.text import split
from handlers.views.words import words
from infra.queue.base import MAX_DELAY
from infra.telegram.errors import BotRemoved, MessageGone, PersonGone, Rejected, TopicGone, Upgraded
from infra.telegram.messages import MAX_DELETED, Message, Messenger

log = logging.getLogger(__name__)

MOST_COPIES = 3
"""Of a private turn. A board has one, as each copy's edits would come out of the group's allowance."""
MOST_REFUSALS = 8
"""About four minutes of them. A player whose turn still cannot be sent is away, so that the game goes on."""
UNKNOWN = ""
"""The digest of a message whose edit may or may not have happened."""


@dataclass(frozen=True)
class Call:
    urgency: Urgency
    make: Callable[[], Awaitable[None]]
    """Calls Telegram once, and records the outcome so that the same call is not planned again."""
    asker: int | None = None
    drop: Callable[[], None] | None = None
    """Gives it up, if it is not worth waiting for while the bot cannot post."""
    topic: int | None = None
    not_before: float = 0
    not_after: float = inf
    instead: Callable[[], Awaitable[None]] | None = None
    """What to do at once if it cannot be made by `not_after`."""
    private_tier: Tier | None = None

    @property
    def tier(self) -> Tier:
        return self.private_tier or TIERS.get(self.urgency, Tier.COSMETIC)


class Part:
    """One message of a screen."""

    def __init__(self, screen: Screen, key: str, message: Message) -> None:
        self.screen, self.key, self.message = screen, key, message
        self.digest = digest_of(message, screen.revision)


def digest_of(message: Message, revision: int = 0) -> str:
    return blake2b(repr((message, revision)).encode(), digest_size=4).hexdigest()


def part_key(screen_key: str, place: int) -> str:
    return screen_key + "+" * place


def parts_of(screen: Screen) -> list[Part]:
    messages = split(screen.text, screen.buttons, prompt=screen.prompt)
    return [Part(screen, part_key(screen.key, place), message) for place, message in enumerate(messages)]


def retire(state: ChatLedger, keys: Sequence[str]) -> None:
    """What no screen stands behind is no longer true, so its messages are to be deleted."""
    for key in keys:
        gone = state.screens.pop(key)
        state.retired += () if gone.keep else gone.messages


class Reconciler:
    def __init__(
        self,
        messenger: Messenger,
        now: Callable[[], float],
        chat: Destination,
        topic: int | None,
        state: ChatLedger,
        screens: Sequence[Screen],
        language: str,
        *,
        game_is_on: bool,
    ) -> None:
        self.given_up: set[str] = set()
        """The screens outside the game that the bot may not post."""
        self.deleted: set[str] = set()
        """Those that someone has deleted."""
        self._game_is_on = game_is_on
        self._messenger, self._now, self._language = messenger, now, language
        self._chat, self._topic, self._state = chat, topic, state
        self._private = isinstance(chat, PrivateChat)
        self._parts = [
            part
            for screen in screens
            if screen.send or screen.key in state.screens
            for part in parts_of(screen)
        ]
        wanted = {part.key for part in self._parts}
        retire(state, [key for key in state.screens if key not in wanted])
        state.rejected = {key: tries for key, tries in state.rejected.items() if key in wanted}

    @property
    def has_unsent_turn(self) -> bool:
        """Whether the game is waiting on a turn that this chat has not been sent."""
        return any(part.screen.awaited and part.key not in self._state.screens for part in self._parts)

    @property
    def is_failing(self) -> bool:
        return bool(self._state.failures or self._state.rejected) or self._state.held_until > self._now()

    def calls(self) -> Iterator[Call]:
        for part in self._parts:
            if not part.screen.outside_the_game:
                yield from (replace(call, topic=self._topic) for call in self._calls_for(part))
            elif part.key not in self.given_up | self.deleted:
                yield from (self._giving_way(part, call) for call in self._calls_for(part))
        if self._state.retired:
            # What takes their place comes first.
            held = max((part.screen.not_before for part in self._parts), default=0)
            yield Call(Urgency.TIDYING, self._remove, drop=self._state.retired.clear, not_before=held)

    def _calls_for(self, part: Part) -> Iterator[Call]:
        screen, shown = part.screen, self._state.screens.get(part.key)
        _, retry_at = self._state.rejected.get(part.key, (0, 0))
        send = partial(Call, make=partial(self._send, part), not_before=max(screen.not_before, retry_at))
        if shown is None:
            if screen.send:
                yield send(
                    Urgency.REPLY if screen.aside else Urgency.PHASE, private_tier=self._tier(screen, None)
                )
            return
        # The copy may have to wait, and the one that is there must keep up meanwhile.
        if screen.send and screen.copies > shown.copies:
            yield send(Urgency.REPLY, asker=screen.copy_asked_by)
        stale = [message_id for message_id, digest in shown.messages.items() if digest != part.digest]
        if stale and not part.message.prompt:  # Telegram does not let a prompt be edited.
            is_news = self._private or screen.stage != shown.stage
            urgency = Urgency.PHASE if is_news else Urgency.TIDYING if screen.final else Urgency.WAITING
            drop = None if screen.send else partial(self._forget, part.key)
            yield Call(
                urgency,
                partial(self._edit, part, shown, stale[-1]),
                drop=drop,
                private_tier=self._tier(screen, shown),
            )
        elif screen.final:
            self._forget(part.key)

    def _tier(self, screen: Screen, shown: Shown | None) -> Tier | None:
        """Of a private screen that is to be sent, or edited."""
        if not self._private:
            return None
        is_news = shown is None or screen.stage != shown.stage
        if screen.awaited:
            return Tier.TURN if is_news else Tier.RESULT
        if shown is None and (screen.rings or screen.prompt or screen.buttons):
            return Tier.REPLY
        return Tier.RESULT if is_news else Tier.COSMETIC

    def _giving_way(self, part: Part, call: Call) -> Call:
        if call.urgency is Urgency.WAITING:
            urgency = Urgency.POLL_COUNT if self._game_is_on else Urgency.TIDYING
        else:
            urgency = Urgency.POLL if self._game_is_on else call.urgency
        drop = call.drop or partial(self.given_up.add, part.key)
        return replace(call, urgency=urgency, drop=drop, topic=part.screen.topic)

    def _forget(self, key: str) -> None:
        del self._state.screens[key]

    async def _send(self, part: Part) -> None:
        is_copy = not self._private and part.key in self._state.screens
        message = replace(part.message, silent=is_copy or not part.screen.rings)
        topic = part.screen.topic if part.screen.outside_the_game else self._topic
        try:
            message_id = await self._messenger.send(self._chat.id, message, topic)
        except TopicGone:
            if not part.screen.outside_the_game or topic is None:
                raise
            part.screen = replace(part.screen, topic=None)
            return
        except Rejected as refusal:
            # Only this screen waits: the chat may well take others.
            log.error("A message was refused, and will be tried again: %s", refusal)
            tries, _ = self._state.rejected.get(part.key, (0, 0))
            if part.screen.awaited and tries >= MOST_REFUSALS:
                raise PersonGone(str(refusal)) from None
            self._state.rejected[part.key] = tries + 1, self._now() + min(2 ** min(tries, 10), MAX_DELAY)
            return
        self._state.rejected.pop(part.key, None)
        shown = self._state.screens.setdefault(part.key, Shown())
        shown.messages[message_id] = part.digest
        shown.copies, shown.stage, shown.keep = part.screen.copies, part.screen.stage, part.screen.keep
        if part.screen.landmark:
            self._state.landmark = message_id
        for old in list(shown.messages)[: -MOST_COPIES if self._private else -1]:
            del shown.messages[old]
            self._state.retired.append(old)

    async def _edit(self, part: Part, shown: Shown, message_id: int) -> None:
        shown.messages[message_id] = UNKNOWN
        try:
            await self._messenger.edit(self._chat.id, message_id, part.message)
        except Rejected as refusal:
            log.error("An edit was refused: %s", refusal)
            self._state.retired += () if shown.keep else [message_id]
        except MessageGone:
            self._state.retired += () if shown.keep else [message_id]  # It may only be closed to edits.
            self.deleted |= {part.key} if part.screen.outside_the_game else set()
        except (Upgraded, BotRemoved):
            pass  # An upgrade can fail an edit in any words. Sending it again finds out what happened.
        else:
            shown.messages[message_id], shown.stage = part.digest, part.screen.stage
            return
        del shown.messages[message_id]
        if not shown.messages:
            self._forget(part.key)

    async def _remove(self) -> None:
        _, message_ids = words(self._language), self._state.retired[:MAX_DELETED]
        try:
            await self._messenger.remove(self._chat.id, message_ids, _("⌛ This message is out of date."))
        except (Rejected, Upgraded, BotRemoved) as refusal:
            log.warning("A stale message stays: %s", refusal)
        del self._state.retired[:MAX_DELETED]
