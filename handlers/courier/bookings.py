"""One lane's bookings in the whole bot's allowance. With pacing off, every call may be made at once."""

from collections import Counter
from collections.abc import Awaitable, Callable, Iterable
from functools import partial

from core.state.game import Game
from handlers.games import allowance
from handlers.services import Services
from handlers.storage.allowance import Tier
from handlers.storage.keys import BotPartition
from handlers.storage.ledger import Ledger
from handlers.storage.unit_of_work import UnitOfWork, transact

Sleep = Callable[[float], Awaitable[None]]

LONGEST_SLEEP = 2.3
"""Seconds. A later moment is left to a timer, which costs less than a sleeping function."""
TIMER_AHEAD = 1.15
"""A timer's delay is in whole seconds, and it passes through two queues, so it can be this much late."""
LAPSES_AFTER = 60
"""A moment that has been missed is still used. Otherwise a slow queue would keep turns booking again."""
LONGEST_PUT_OFF = 30
SIDE_TRIES, SIDE_PAUSE = 10, 0.4


class Bookings:
    def __init__(self, services: Services, ledger: Ledger, sleep: Sleep, game: Game | None = None) -> None:
        self._services, self._ledger, self._sleep = services, ledger, sleep
        self._game = game if game and game.started else None
        self._put_off: dict[Tier, float] = {}
        """The tiers that found no room, and when they might."""
        self._keep_from(services.now() - LAPSES_AFTER)

    async def book(self, tiers: Iterable[Tier]) -> None:
        """For these calls, in one write. A side lane tries for a while, which holds back those behind it."""
        wanted = Counter(tiers)
        for _ in range(SIDE_TRIES):
            self._book(wanted)
            is_near = self._put_off.get(Tier.SIDE, float("inf")) < self._services.now() + LONGEST_SLEEP
            if self._ledger.booked.get(Tier.SIDE) or not is_near:
                return
            await self._sleep(SIDE_PAUSE * (0.5 + self._services.entropy() % 100 / 100))

    def free_at(self, tier: Tier, *, booking: bool = True) -> float:
        """Not after now if the call may be made. Otherwise when to look again."""
        if not self._services.paced:
            return 0
        if booking and not self._ledger.booked.get(tier) and tier not in self._put_off:
            self._book(Counter([tier]))
        now = self._services.now()
        if moments := self._ledger.booked.get(tier):
            return 0 if moments[0] <= now + LONGEST_SLEEP else moments[0] - TIMER_AHEAD
        if tier not in self._put_off:
            return 0
        # The longer it has been put off, the less often it asks.
        waited = now - self._ledger.put_off_since.setdefault(tier, now)
        return max(self._put_off[tier], now + min(max(1, waited), LONGEST_PUT_OFF))

    async def take(self, tier: Tier) -> None:
        """Waits for the moment of a call that is free to be made."""
        if not self._services.paced:
            return
        now, since = self._services.now(), self._ledger.put_off_since
        if tier in since:  # There is some room again, so what is left may ask sooner.
            since[tier] = now - min(now - since[tier], LONGEST_PUT_OFF) * 0.8
        if (wait := self._ledger.booked[tier].pop(0) - now) > 0:
            await self._sleep(wait)

    def tidy(self) -> None:
        self._keep_from(self._services.now())
        since = self._ledger.put_off_since
        self._ledger.put_off_since = {tier: since[tier] for tier in since if tier in self._put_off}

    def _new_game(self) -> Game | None:
        """Not one that closely follows the last, which is still in the load."""
        last, at = self._ledger.foreseen
        is_new = (
            self._game and self._game.id != last and self._services.now() - at > 2 * allowance.LOAD_MEMORY
        )
        return self._game if is_new else None

    def _keep_from(self, earliest: float) -> None:
        kept = {
            tier: [at for at in moments if at > earliest] for tier, moments in self._ledger.booked.items()
        }
        self._ledger.booked = {tier: moments for tier, moments in kept.items() if moments}

    def _book(self, wanted: Counter[Tier]) -> None:
        held = self._ledger.booked
        missing = [tier for tier in Tier for _ in range(wanted[tier] - len(held.get(tier, ())))]
        if missing and self._services.paced:
            booked, put_off = transact(self._services, partial(self._book_in, tiers=missing))
            if game := self._new_game():
                self._ledger.foreseen = game.id, self._services.now()
            for tier, moment in booked:
                held.setdefault(tier, []).append(moment)
            self._put_off = {tier: at for tier, at in self._put_off.items() if tier not in missing} | put_off

    def _book_in(
        self, uow: UnitOfWork, tiers: list[Tier]
    ) -> tuple[list[tuple[Tier, float]], dict[Tier, float]]:
        shared, booked, put_off = uow.allowance.edit(BotPartition()), [], {}
        for tier in tiers:
            if (moment := allowance.book(shared, tier, uow.now)) is None:
                put_off[tier] = allowance.next_free(shared, tier, uow.now) - allowance.HORIZONS[tier]
            else:
                booked.append((tier, moment))
        if self._game:
            needed = sum(tier in (Tier.TURN, Tier.PHASE) for tier, _ in booked)
            foreseen = allowance.calls_foreseen(game) if (game := self._new_game()) else 0
            allowance.add_to_load(shared, needed + foreseen, uow.now)
        return booked, put_off
