"""Sharing Telegram's 30 calls a second. A call gets the next free moment, if its tier may wait that long.

A turn takes any moment, so turns queue in order. The rest are put off, and so hardly lengthen that queue.
"""

from math import ceil, exp, inf

from core.state.game import Game, is_stand_in
from core.state.options import Pace
from handlers.storage.allowance import Allowance, Tier
from handlers.storage.keys import BotPartition
from handlers.storage.unit_of_work import UnitOfWork
from infra.telegram.messages import CALLS_A_SECOND

SECOND = 1.05
"""A little longer, as some calls take longer than others to get there."""
HORIZONS = {
    Tier.TURN: inf,
    Tier.PHASE: 1.5,
    Tier.REPLY: 1,
    Tier.SIDE: 0.3,
    Tier.RESULT: 0.3,
    Tier.COSMETIC: 0,
}
"""How far ahead each may book, in seconds."""
KEPT_FROM_COSMETIC = 5
"""Calls of each second, so that a table's turns seldom have to wait for edits."""
SHARES = {Tier.REPLY: 1.5, Tier.SIDE: 1.5}
"""This many a second may queue as turns do, so that a busy bot still answers."""
SHARE_BURST = 4
"""Seconds' worth."""

LOAD_MEMORY = 90
"""Seconds: about a round."""
FULL_LOAD = 26
"""A hundred games of eight need about 23."""
FULL_BACKLOG = 15


def book(allowance: Allowance, tier: Tier, now: float) -> float | None:
    moment = next_free(allowance, tier, now)
    if moment - now > HORIZONS[tier] and not _take_from_share(allowance, tier, now):
        return None
    allowance.booked = sorted([*allowance.booked, ceil(moment * 1000) / 1000])[-CALLS_A_SECOND:]
    return moment


def add_to_load(allowance: Allowance, calls: int, now: float) -> None:
    if calls:
        allowance.load, allowance.load_at = round(_load(allowance, now) + calls / LOAD_MEMORY, 4), now


def calls_foreseen(game: Game) -> int:
    """A round's turns. They stand in for a new game, and fade from the load as its real calls come in."""
    people = sum(not is_stand_in(seat.id) for seat in game.seats)
    return 2 * people + 2 if game.options.pace in (Pace.FAST, Pace.NORMAL) else 0


def next_free(allowance: Allowance, tier: Tier, now: float) -> float:
    most = CALLS_A_SECOND - (KEPT_FROM_COSMETIC if tier is Tier.COSMETIC else 0)
    return max(now, allowance.booked[-most] + SECOND) if len(allowance.booked) >= most else now


def is_full(uow: UnitOfWork) -> bool:
    """Whether another game would make the turns of those in progress late."""
    if not uow.services.paced or (allowance := uow.allowance.get_if_readable(BotPartition())) is None:
        return False
    return (
        _load(allowance, uow.now) > FULL_LOAD
        or next_free(allowance, Tier.TURN, uow.now) > uow.now + FULL_BACKLOG
    )


def _load(allowance: Allowance, now: float) -> float:
    return allowance.load * exp(min(0, allowance.load_at - now) / LOAD_MEMORY)


def _take_from_share(allowance: Allowance, tier: Tier, now: float) -> bool:
    used_until = max(allowance.shares_used_until.get(tier, 0), now)
    if tier not in SHARES or used_until >= now + SHARE_BURST:
        return False
    allowance.shares_used_until[tier] = round(used_until + 1 / SHARES[tier], 3)
    return True
