"""Questions and menus about a game. They are sent once, and deleted when what they are about is over."""

from collections.abc import Container

from handlers.games.groups import is_over
from handlers.storage.ledger import ChatLedger
from handlers.storage.period import Period
from handlers.storage.unit_of_work import UnitOfWork

MOST_IN_A_CHAT = 3


def note(state: ChatLedger, message_id: int, period: Period | None) -> None:
    """For a message that was just sent or edited. With no period it is there to stay."""
    state.temporary.pop(message_id, None)
    if period:
        state.temporary[message_id] = period
    for old in list(state.temporary)[:-MOST_IN_A_CHAT]:
        _retire(state, old)


def retire_stale(uow: UnitOfWork, state: ChatLedger, being_edited: Container[int]) -> None:
    for message_id, period in list(state.temporary.items()):
        if message_id not in being_edited and is_over(uow, period):
            _retire(state, message_id)


def _retire(state: ChatLedger, message_id: int) -> None:
    del state.temporary[message_id]
    state.retired.append(message_id)
