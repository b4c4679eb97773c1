"""Noticing that Telegram is down, so that nobody times out on a turn that they could not play."""

from core.play.clock import deadline
from handlers.courier.lane import LaneState
from infra.telegram.messages import Messenger

BEFORE_DEADLINE = 6
"""Seconds. A quiet phase makes no calls that could fail, so one is made just before it times out."""
CHECK_EVERY = 15


def last_check(state: LaneState) -> float | None:
    """When to wake for the check before the deadline, if that is still to come."""
    due = _deadline(state)
    return due - BEFORE_DEADLINE if due and due - BEFORE_DEADLINE > state.uow.now else None


def check_is_due(state: LaneState) -> bool:
    return state.ledger.telegram_down or (_deadline(state) is not None and last_check(state) is None)


async def check(state: LaneState, messenger: Messenger) -> float | None:
    """During an outage and at its end, the moment from which the phase should have its full time."""
    was_down = state.ledger.telegram_down
    state.ledger.telegram_down = _deadline(state) is not None and not await messenger.is_up()
    now = state.uow.services.now()
    if state.ledger.telegram_down:
        return now + CHECK_EVERY
    return now if was_down else None


def _deadline(state: LaneState) -> int | None:
    return deadline(state.game) if state.game else None
