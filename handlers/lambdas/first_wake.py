"""What nearly every first wake needs, for the courier to load while it has a whole core."""

import handlers.courier.courier  # noqa: F401
from core.decks import catalogue
from core.state.options import DEFAULT_DECKS
from handlers.services import Services
from handlers.storage.allowance import Allowance
from handlers.storage.chats import Group
from handlers.storage.ledger import ChatLedger, Ledger
from handlers.storage.polls import Polls
from handlers.storage.queue_messages import Wake
from handlers.storage.unit_of_work import UnitOfWork


def load() -> None:
    for kind in (Wake, Group, Ledger, ChatLedger, Polls, Allowance):
        kind.model_rebuild()  # Its validator is otherwise built on first use.
    for deck in catalogue.DECKS.keys() & DEFAULT_DECKS:
        catalogue.read(deck)


def connect(services: Services) -> None:
    """Opens the store's connection, with a read that is cached."""
    UnitOfWork(services).identity.current()
