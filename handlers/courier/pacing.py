"""Spending Telegram's allowances: 20 calls a minute in a group, and about one a second in any chat."""

from collections.abc import Container
from enum import Enum
from math import ceil, floor

from handlers.courier.forecast import ToCome
from handlers.storage.allowance import Tier
from handlers.storage.keys import Destination, GroupChat
from handlers.storage.ledger import ChatLedger, GroupCall, Ledger
from infra.telegram.messages import GROUP_CALLS_A_MINUTE

MINUTE = 61
"""A second to spare, as Telegram's clock is not ours."""
BURST = 3
CALLS_FOR_ONE_ASKER = 3
"""In a minute. Their further ones get only what is spare, so that a flood costs the others nothing."""
CALLS_FOR_ONLOOKERS = 5
"""In a minute of a game, for all who are not playing, so that a player's reply finds room."""
SPARE_IN_PLAY, SPARE_OTHERWISE = 6, 12
"""Calls are spare while the last minute has had fewer than this."""
QUIET_BEFORE_WAITING = 5
"""Seconds without a call before a "waiting for" update, so that quick votes become one edit."""
PUBLIC_BEFORE_WAITING = 9
"""Such an update also waits while the last minute has had this many calls, ephemeral ones aside."""
FEWEST = 4
"""However much is kept for what is to come, anything may have this many of a minute's calls."""


class Urgency(Enum):
    """In order. The value is how many of the minute's calls may be spent, the rest being kept for better."""

    REVEAL = GROUP_CALLS_A_MINUTE
    PHASE = GROUP_CALLS_A_MINUTE - 1
    EPHEMERAL = GROUP_CALLS_A_MINUTE - 2
    REPLY = GROUP_CALLS_A_MINUTE - 3
    TIDYING = GROUP_CALLS_A_MINUTE - 4
    """Deleting a stale message, or taking its button away."""
    SPARE = GROUP_CALLS_A_MINUTE - 5
    """Deleting a stale ephemeral message."""
    WAITING = GROUP_CALLS_A_MINUTE - 6
    """Updating whom the board waits for."""
    POLL = GROUP_CALLS_A_MINUTE - 8
    """Posting or revealing a poll beside a game."""
    POLL_COUNT = SPARE_IN_PLAY
    """Updating its number of votes beside a game."""


TIERS = {
    Urgency.REVEAL: Tier.TURN,
    Urgency.PHASE: Tier.PHASE,
    Urgency.EPHEMERAL: Tier.PHASE,
    Urgency.REPLY: Tier.REPLY,
    Urgency.POLL: Tier.RESULT,
}
"""A group's calls in the whole bot's allowance. The rest are cosmetic."""


class Pacer:
    """Its state is in the ledger, so that it holds across processes. With pacing off it obeys only holds."""

    def __init__(self, ledger: Ledger, to_come: ToCome, *, paced: bool, players: Container[int] = ()) -> None:
        """`players` are those of a game that has started."""
        self._ledger, self._paced, self._players = ledger, paced, players
        self._spare = SPARE_IN_PLAY if players else SPARE_OTHERWISE
        self._kept = {
            Urgency.EPHEMERAL: 0 if to_come.voting else to_come.boards,
            Urgency.POLL: to_come.boards + to_come.hands + FEWEST,
            Urgency.SPARE: to_come.boards + to_come.hands,
            # These come one by one, so the next round's hands still find room. Deletions come all at once.
            Urgency.WAITING: 0 if to_come.voting else to_come.boards + to_come.hands,
        }

    def free_at(self, chat: Destination, state: ChatLedger, urgency: Urgency) -> float:
        moments = [state.held_until]
        if self._paced:
            burst = 1 if urgency in (Urgency.POLL, Urgency.POLL_COUNT) else BURST
            moments.append(state.paid_until - burst + 1)
        if self._paced and isinstance(chat, GroupChat):
            calls = [call.at for call in self._ledger.calls]
            moments.append(_when_fewer(calls, self._most(urgency)))
            if urgency is Urgency.WAITING and calls:
                public = [call.at for call in self._ledger.calls if not call.ephemeral]
                moments += [_when_fewer(public, PUBLIC_BEFORE_WAITING), calls[-1] + QUIET_BEFORE_WAITING]
        return max(moments)

    def _most(self, urgency: Urgency) -> int:
        if kept := self._kept.get(urgency):
            return max(FEWEST, min(urgency.value, Urgency.PHASE.value - kept))
        return urgency.value

    def asker_free_at(self, asker: int | None) -> float:
        if asker is None:
            return 0
        calls = [call.at for call in self._ledger.calls]
        own = [call.at for call in self._ledger.calls if call.asker == asker]
        free_at = min(_when_fewer(own, CALLS_FOR_ONE_ASKER), _when_fewer(calls, self._spare))
        if not self._is_onlooker(asker):
            return free_at
        theirs = [call.at for call in self._ledger.calls if self._is_onlooker(call.asker)]
        return max(free_at, _when_fewer(theirs, CALLS_FOR_ONLOOKERS))

    def is_player(self, asker: int) -> bool:
        return asker in self._players

    def _is_onlooker(self, asker: int | None) -> bool:
        return bool(self._players) and asker is not None and not self.is_player(asker)

    def burst_left(self, state: ChatLedger, now: float) -> int:
        return min(BURST, floor(now + BURST - state.paid_until))

    def spend(
        self, chat: Destination, state: ChatLedger, urgency: Urgency, asker: int | None, now: float
    ) -> None:
        if self._paced:
            now = ceil(now * 10) / 10
            state.paid_until = round(max(state.paid_until, now - 0.1) + 1, 1)
            if isinstance(chat, GroupChat):
                self._ledger.calls.append(
                    GroupCall(now, asker, urgency in (Urgency.EPHEMERAL, Urgency.SPARE))
                )

    def tidy(self, now: float) -> None:
        self._ledger.calls = [call for call in self._ledger.calls if call.at + MINUTE > now]


def _when_fewer(calls: list[float], most: int) -> float:
    return calls[-most] + MINUTE if len(calls) >= most else 0
