"""The audience: whoever votes on the board without a seat in the round. The rules never see their votes."""

from hashlib import blake2b

from core.state.game import Game
from core.state.round import SIDES, Side
from handlers.storage.chats import Group
from handlers.storage.crowd import CrowdVote
from handlers.storage.keys import PollPartition
from handlers.storage.ledger import Ledger
from handlers.storage.unit_of_work import UnitOfWork

COUNTS_KEPT = 4


def vote(uow: UnitOfWork, group: Group, game: Game, number: int, user: int, side: Side) -> None:
    # They are never named, so their id need not be kept either.
    voter = blake2b(f"{game.seed}:{user}".encode(), digest_size=8).hexdigest()
    uow.crowd_votes.put(CrowdVote(side=side), _poll(group, game.id, number), voter)


def count(uow: UnitOfWork, group: Group, game_id: str, ledger: Ledger, number: int) -> tuple[int, int]:
    """The votes for A and for B in a round that is over."""
    poll, counts = _poll(group, game_id, number), ledger.audiences
    if poll.name not in counts:
        votes = nameless_votes(uow, poll)
        counts[poll.name] = votes["A"], votes["B"]
        ledger.audiences = dict(list(counts.items())[-COUNTS_KEPT:])
    return counts[poll.name]


def nameless_votes(uow: UnitOfWork, poll: PollPartition) -> dict[Side, int]:
    return {side: uow.crowd_votes.count(CrowdVote(side=side), poll) for side in SIDES}


def _poll(group: Group, game_id: str, number: int) -> PollPartition:
    return PollPartition(f"{group.lane}#{game_id}#{number}")
