"""Keeps one chat's inline messages up with their votes. They can only be edited, and at a group's pace."""

import logging
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from handlers.courier.bookings import Bookings, Sleep
from handlers.courier.calls import digest_of
from handlers.courier.delivery import TIME_BUDGET, hold_after_failure
from handlers.courier.forecast import ToCome
from handlers.courier.pacing import Pacer, Urgency
from handlers.games import sweep, timers
from handlers.games.dilemmas import votes
from handlers.services import Services
from handlers.storage.allowance import Tier
from handlers.storage.keys import GroupChat
from handlers.storage.ledger import ChatLedger, Ledger
from handlers.storage.polls import Poll, Polls
from handlers.storage.queue_messages import Wake
from handlers.storage.unit_of_work import UnitOfWork
from handlers.views import inline
from infra.store.base import Conflict
from infra.telegram import errors
from infra.telegram.messages import Keyboard, Message, Messenger

log = logging.getLogger(__name__)


class _Edit(NamedTuple):
    poll: Poll
    text: str | None
    buttons: Keyboard
    digest: str


async def deliver(services: Services, messenger: Messenger, sleep: Sleep, wake: Wake) -> None:
    uow, chat = UnitOfWork(services), GroupChat(wake.lane.id)
    polls, ledger = uow.polls.get(wake.lane) or Polls(), uow.ledgers.edit(wake.lane)
    pacer, state = Pacer(ledger, ToCome(), paced=services.paced), ledger.of(chat)
    bookings, moments = Bookings(services, ledger, sleep), list(votes.moments(polls))
    pacer.tidy(uow.now)
    timers.forget_spent(ledger, wake, None, uow.now)
    for edit in _edits(uow, polls, ledger):
        while ledger.inline.get(edit.poll.id) != edit.digest:
            now = services.now()
            free_at = max(
                pacer.free_at(chat, state, Urgency.POLL), now + 1 if now > uow.now + TIME_BUDGET else 0
            )
            if free_at > now or (free_at := bookings.free_at(Tier.SIDE)) > now:
                moments.append(free_at)
                break
            await bookings.take(Tier.SIDE)
            ledger.inline.pop(edit.poll.id, None)
            if await _make(services, messenger, state, edit):
                ledger.inline[edit.poll.id] = edit.digest
            pacer.spend(chat, state, Urgency.POLL, None, services.now())
    bookings.tidy()
    if due := min(moments, default=None):
        timers.look_again(services, ledger, wake.lane, due)
    sweep.note_alarm(uow, wake.lane, due)
    with suppress(Conflict):  # An earlier try at this write landed after all.
        uow.commit()


def _edits(uow: UnitOfWork, polls: Polls, ledger: Ledger) -> Iterator[_Edit]:
    """A first reveal comes first, and then the message that was edited longest ago."""
    ledger.inline = {name: digest for name, digest in ledger.inline.items() if polls.find(name)}
    places = {name: place for place, name in enumerate(ledger.inline)}
    for poll in sorted(polls.polls, key=lambda poll: places.get(poll.id, -1)):
        if poll.result:
            text, buttons = inline.revealed(poll, poll.result, uow.identity.current().username)
            yield _Edit(poll, text, buttons, digest_of(Message(text or "", buttons)))


async def _make(services: Services, messenger: Messenger, state: ChatLedger, edit: _Edit) -> bool:
    """Returns whether that is the end of it. Otherwise the chat is held for a while."""
    try:
        await messenger.edit_inline(edit.poll.inline_message, edit.text, edit.buttons)
    except errors.SlowDown as slow:
        state.held_until = services.now() + max(slow.seconds, 1)
        return False
    except errors.TryAgain as failure:
        log.warning("An inline edit failed: %r", failure)
        hold_after_failure(state, services.now())
        return False
    except errors.BadToken:
        raise
    except errors.TelegramFailure as refusal:
        log.warning("An inline message stays as it is: %r", refusal)
    state.failures = 0
    return True
