"""Makes a lane's calls to Telegram: every chat at once, and each chat's calls in order of urgency."""

import asyncio
import logging
from dataclasses import replace

from handlers.courier.bookings import Bookings, Sleep
from handlers.courier.calls import Call, Reconciler, retire
from handlers.courier.ephemeral import Ephemerals
from handlers.courier.forecast import ToCome, to_come
from handlers.courier.lane import LaneState
from handlers.courier.pacing import Pacer, Urgency
from handlers.games.dilemmas import in_groups
from handlers.games.drawing import screens_of
from handlers.storage.allowance import Tier
from handlers.storage.chats import ChatRecord, Group, Person
from handlers.storage.keys import Destination, GroupChat
from handlers.storage.ledger import ChatLedger
from handlers.views.screen import Screen
from handlers.views.words import ENGLISH
from infra.queue.base import MAX_DELAY
from infra.telegram import errors
from infra.telegram.messages import Messenger

log = logging.getLogger(__name__)

TIME_BUDGET = 5
"""Seconds after which a delivery starts no more calls, so that one slow chat does not hold up its game."""
LATE = 5
"""Seconds."""
MAX_BACK_OFF = 60
MAX_FAILURES = 1500
"""A day of failures at the longest back-off. After that only a player's move makes it try again."""
MUTED_RETRY = 30
UPGRADE_PATIENCE = 600
"""Seconds for which a group that seems deleted may yet turn out to have been upgraded."""

_CHAT_IS_LOST = errors.NeverStarted | errors.PersonGone | errors.BotRemoved


class Delivery:
    def __init__(self, state: LaneState, messenger: Messenger, sleep: Sleep) -> None:
        uow, record, ledger = state.uow, state.chat, state.ledger
        self._messenger, self._ledger, self._outbox = messenger, ledger, state.outbox
        self._now, self._began = uow.services.now, uow.now
        expected = to_come(record, ledger) if isinstance(record, Group) else ToCome()
        seated = (
            {seat.id for seat in state.game.seats if seat.present}
            if state.game and state.game.started
            else ()
        )
        self._pacer = Pacer(ledger, expected, paced=uow.services.paced, players=seated)
        self._bookings, self._paced = Bookings(uow.services, ledger, sleep, state.game), uow.services.paced
        self._pacer.tidy(uow.now)
        self._home = record.destination
        self._topic = record.topic if isinstance(record, Group) else None
        self._players = record.match.players if isinstance(record, Group) and record.match else {}
        self._shut: dict[int | None, float] = {}
        """The group's topics that have refused a message, and when to try each again."""
        self.failures: dict[Destination, errors.TelegramFailure] = {}
        """The refusals that mean something for the game."""
        self.retries: dict[Destination, float] = {}
        """When each chat that has calls left can take the next."""
        self.had_no_answer = False

        wanted: dict[Destination, list[Screen]] = {self._home: []}
        if isinstance(record, Group):
            # Someone who plays in the group gets a silent turn, and would miss it if the board were late.
            board_is_late = self._is_behind(ledger.of(self._home))
            for screen in screens_of(uow, record, ledger):
                ringing = replace(screen, rings=True) if board_is_late and screen.awaited else screen
                wanted.setdefault(screen.destination, []).append(ringing)
            wanted[self._home] += in_groups.screens(uow, record)
        skipped = self._set_aside_unreachable(record) if isinstance(record, Group) else set()
        self._ephemerals = Ephemerals(state, record, messenger) if isinstance(record, Group) else None
        self._chats = {
            chat: Reconciler(
                messenger,
                self._now,
                chat,
                self._topic if chat == self._home else None,
                ledger.of(chat),
                wanted.get(chat, ()),
                self._language(record, chat),
                game_is_on=state.game is not None,
            )
            for chat in dict.fromkeys([*wanted, *ledger.destinations])
            if chat not in skipped
        }

    def _is_behind(self, state: ChatLedger) -> bool:
        return (
            bool(state.failures)
            or Tier.PHASE in self._ledger.put_off_since
            or self._pacer.free_at(self._home, state, Urgency.PHASE) > self._began + LATE
        )

    def _language(self, record: ChatRecord, chat: Destination) -> str:
        if chat.id in self._players:
            return self._players[chat.id].language
        if isinstance(record, Group):
            return record.settings.language
        return record.language if isinstance(record, Person) else ENGLISH

    def _set_aside_unreachable(self, group: Group) -> set[Destination]:
        """Returns the players who cannot be written to. What they were shown is deleted if they return."""
        if group.removed or group.continues:
            self._outbox.drop_messages()
        unreachable: set[Destination] = set()
        for chat in self._ledger.destinations:
            if isinstance(chat, GroupChat):
                if group.removed or chat != group.destination:
                    self._ledger.forget(chat)
            elif chat.id in self._players and not self._players[chat.id].reachable:
                retire(self._ledger.of(chat), list(self._ledger.of(chat).screens))
                unreachable.add(chat)
        return unreachable

    def unsent_turns(self) -> list[Destination]:
        """The chats whose awaited turn is not out."""
        return [
            chat
            for chat, reconciler in self._chats.items()
            if reconciler.has_unsent_turn and chat not in self.failures
        ]

    def tried_every_turn(self) -> bool:
        return all(self._chats[chat].is_failing for chat in self.unsent_turns())

    @property
    def deleted_polls(self) -> set[str]:
        return self._chats[self._home].deleted

    def is_out(self, key: str) -> bool:
        """Whether that screen is in the lane's own chat, or has been given up."""
        return key in self._ledger.of(self._home).screens or key in self._chats[self._home].given_up

    async def run(self) -> None:
        """Every chat gets its go, even if one raises."""
        if self._paced:
            await self._bookings.book(call.tier for chat in self._chats for call in self._calls_due(chat))
            self._began = self._now()
        outcomes = await asyncio.gather(*map(self._serve, self._chats), return_exceptions=True)
        self._bookings.tidy()
        for chat in self._ledger.destinations:
            if _is_idle(self._ledger.of(chat), self._now()):
                self._ledger.forget(chat)
        for outcome in outcomes:
            if isinstance(outcome, BaseException):
                raise outcome

    async def _serve(self, chat: Destination) -> None:
        state = self._ledger.of(chat)
        while call := await self._next_call(chat, state):
            await self._bookings.take(call.tier)
            try:
                await call.make()
            except errors.BadToken:
                raise
            except errors.TelegramFailure as failure:
                log.warning("A call failed: %s", repr(failure))
                if not self._failed(chat, state, call, failure):
                    return
            else:
                state.failures, state.missing_since = 0, None
                if (chat, call.topic) == (self._home, self._topic):
                    self._ledger.host_told = False
            finally:
                self._pacer.spend(chat, state, call.urgency, call.asker, self._now())

    async def _next_call(self, chat: Destination, state: ChatLedger) -> Call | None:
        """The most urgent call that may be made now. Otherwise it notes when to look again."""
        self.retries.pop(chat, None)
        calls = []
        for call in self._calls(chat):
            if call.instead and self._is_too_late(chat, state, call):
                await call.instead()
            else:
                calls.append(call)
        for call in _by_urgency(calls):
            if (free_at := self._free_at(chat, state, call)) <= self._now():
                free_at = self._bookings.free_at(call.tier)
            if free_at <= self._now():
                return call
            self._retry(chat, free_at)
        return None

    def _calls_due(self, chat: Destination) -> list[Call]:
        """Those that the chat's own allowance has room for now."""
        state, now = self._ledger.of(chat), self._now()
        due = [
            call for call in self._calls(chat) if self._free_at(chat, state, call) <= now <= call.not_after
        ]
        return _by_urgency(due)[: self._pacer.burst_left(state, now)]

    def _is_too_late(self, chat: Destination, state: ChatLedger, call: Call) -> bool:
        free_at = self._free_at(chat, state, call), self._bookings.free_at(call.tier, booking=False)
        return max(self._now(), *free_at) > call.not_after

    def _calls(self, chat: Destination) -> list[Call]:
        calls = list(self._chats[chat].calls())
        if chat != self._home:
            return calls
        self._outbox.thin(self._pacer, self._now())
        return [
            *self._outbox.calls(self._messenger),
            *calls,
            *(self._ephemerals.calls() if self._ephemerals else ()),
        ]

    def _free_at(self, chat: Destination, state: ChatLedger, call: Call) -> float:
        """When the call may be made."""
        now = self._now()
        return max(
            self._pacer.free_at(chat, state, call.urgency),
            self._pacer.asker_free_at(call.asker),
            call.not_before,
            self._shut.get(call.topic, 0) if isinstance(chat, GroupChat) else 0,
            now + 0.1 if now - self._began > TIME_BUDGET else 0,
        )

    def _retry(self, chat: Destination, when: float) -> None:
        self.retries[chat] = min(when, self.retries.get(chat, when))

    def _failed(
        self, chat: Destination, state: ChatLedger, call: Call, failure: errors.TelegramFailure
    ) -> bool:
        """Returns whether the chat's other calls are still worth trying."""
        now, in_group = self._now(), isinstance(chat, GroupChat)
        if isinstance(failure, errors.SlowDown):
            state.held_until = now + max(failure.seconds, 1)
            return True
        if isinstance(failure, errors.ChatMissing):
            state.missing_since = state.missing_since or now
            if now - state.missing_since >= UPGRADE_PATIENCE:
                failure = errors.BotRemoved(str(failure))
        has_moved = in_group and isinstance(failure, errors.TopicGone | errors.Upgraded)
        if has_moved or isinstance(failure, _CHAT_IS_LOST):
            self.failures[chat] = failure
            if chat == self._home and not has_moved:
                self._outbox.drop_messages()
            if chat.id not in self._players:  # A player's are kept, in case they come back.
                state.retired.clear()
            return False
        if in_group and isinstance(failure, errors.CannotPost):
            self._muted(chat, state, call, failure)
            return True
        self.had_no_answer |= isinstance(failure, errors.TryAgain)
        hold_after_failure(state, now)
        return state.failures < MAX_FAILURES

    def _muted(self, chat: Destination, state: ChatLedger, call: Call, failure: errors.CannotPost) -> None:
        """There is no hold, so the first move after the bot is unmuted catches the group up."""
        if call.drop:
            call.drop()
            return
        if not self._ledger.host_told:
            self.failures[chat] = failure
        state.failures += 1
        self._shut[call.topic] = self._now() + min(MUTED_RETRY * state.failures, MAX_DELAY)


def hold_after_failure(state: ChatLedger, now: float) -> None:
    state.failures += 1
    state.held_until = now + min(2 ** min(state.failures - 1, 6), MAX_BACK_OFF)


def _by_urgency(calls: list[Call]) -> list[Call]:
    """A private chat's calls have much the same urgency, and go by their tier."""
    tiers = list(Tier)
    return sorted(calls, key=lambda call: (-call.urgency.value, tiers.index(call.tier)))


def _is_idle(state: ChatLedger, now: float) -> bool:
    has_work = (
        state.ephemeral
        or state.retired_ephemeral
        or state.screens
        or state.temporary
        or state.retired
        or state.rejected
        or state.failures
    )
    return not has_work and max(state.paid_until, state.held_until) <= now
