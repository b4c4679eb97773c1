"""Keeps one chat's inline messages up with their votes. They can only be edited, and at a group's pace."""

import logging
from contextlib import suppress

from handlers.courier.calls import digest_of
from handlers.courier.delivery import MAX_BACK_OFF, TIME_BUDGET
from handlers.courier.forecast import ToCome
from handlers.courier.pacing import Pacer, Urgency
from handlers.games import sweep, timers
from handlers.games.dilemmas import votes
from handlers.services import Services
from handlers.storage.keys import GroupChat
from handlers.storage.ledger import ChatLedger
from handlers.storage.polls import Poll, Polls
from handlers.storage.queue_messages import Wake
from handlers.storage.unit_of_work import UnitOfWork
from handlers.views import inline
from infra.store.base import Conflict
from infra.telegram import errors
from infra.telegram.messages import Keyboard, Message, Messenger

log = logging.getLogger(__name__)


async def deliver(services: Services, messenger: Messenger, wake: Wake) -> None:
    uow, chat = UnitOfWork(services), GroupChat(wake.lane.id)
    polls, ledger = uow.polls.get(wake.lane) or Polls(), uow.ledgers.edit(wake.lane)
    pacer, state = Pacer(ledger, ToCome(), paced=services.paced, in_play=False), ledger.of(chat)
    pacer.tidy(uow.now)
    timers.forget_spent(ledger, wake, None, uow.now)
    # The one that was edited longest ago comes first, and a reveal before them all.
    ledger.inline = {name: digest for name, digest in ledger.inline.items() if polls.find(name)}
    turns = {name: place for place, name in enumerate(ledger.inline)}
    moments = list(votes.moments(polls))
    for poll in sorted(polls.polls, key=lambda poll: turns.get(poll.id, -1)):
        if poll.result is None:
            continue
        text, buttons = inline.revealed(poll, poll.result, uow.identity.current().username)
        if ledger.inline.get(poll.id) == (digest := digest_of(Message(text or "", buttons))):
            continue
        if pacer.free_at(chat, state, Urgency.POLL) <= services.now() <= uow.now + TIME_BUDGET:
            ledger.inline.pop(poll.id, None)
            if await _edit(services, messenger, state, poll, text, buttons):
                ledger.inline[poll.id] = digest
            pacer.spend(chat, state, Urgency.POLL, None, services.now())
        if ledger.inline.get(poll.id) != digest:
            moments.append(max(pacer.free_at(chat, state, Urgency.POLL), services.now() + 0.1))
    if due := min(moments, default=None):
        timers.look_again(services, ledger, wake.lane, due)
    sweep.note_alarm(uow, wake.lane, due)
    with suppress(Conflict):  # An earlier try at this write landed after all.
        uow.commit()


async def _edit(
    services: Services,
    messenger: Messenger,
    state: ChatLedger,
    poll: Poll,
    text: str | None,
    buttons: Keyboard,
) -> bool:
    """Returns whether that is the end of it."""
    try:
        await messenger.edit_inline(poll.inline_message, text, buttons)
    except errors.SlowDown as slow:
        state.held_until = services.now() + max(slow.seconds, 1)
        return False
    except errors.TryAgain as failure:
        log.warning("An inline edit failed: %r", failure)
        state.held_until, state.failures = (
            services.now() + min(2 ** min(state.failures, 6), MAX_BACK_OFF),
            state.failures + 1,
        )
        return False
    except errors.BadToken:
        raise
    except errors.TelegramFailure as refusal:
        log.warning("An inline message stays as it is: %r", refusal)
    state.failures = 0
    return True
