"""How the whole bot has answered each ready-made pair. A person counts where they first met it."""

from core.state.round import SIDES, Side
from handlers.storage.keys import BotPartition, VoterPartition
from handlers.storage.unit_of_work import UnitOfWork

PARTS = 8


def add(uow: UnitOfWork, user: int, pair: int, side: Side) -> bool:
    """Returns whether it was counted."""
    if not pair or (voter := uow.voters.edit(VoterPartition(user))).counted >> pair & 1:
        return False
    voter.counted |= 1 << pair
    votes = uow.pair_counts.edit(BotPartition(), pair, user % PARTS).votes
    votes[side] = votes.get(side, 0) + 1
    return True


def move(uow: UnitOfWork, user: int, pair: int, was: Side, now: Side) -> None:
    votes = uow.pair_counts.edit(BotPartition(), pair, user % PARTS).votes
    if votes.get(was):
        votes[was] -= 1
        votes[now] = votes.get(now, 0) + 1


def of(uow: UnitOfWork, pair: int) -> dict[Side, int]:
    parts = uow.pair_counts.all_readable(BotPartition(), pair)
    return {side: sum(part.votes.get(side, 0) for part in parts) for side in SIDES}
