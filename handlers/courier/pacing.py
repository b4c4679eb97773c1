"""Spending Telegram's allowances: 20 calls a minute in a group, and about one a second in any chat."""

from enum import Enum
from math import ceil

from handlers.storage.keys import Destination, GroupChat
from handlers.storage.ledger import ChatLedger, Ledger
from infra.telegram.messages import GROUP_CALLS_A_MINUTE

MINUTE = 61
"""A second to spare, as Telegram's clock is not ours."""
BURST = 3
CALLS_FOR_ONE_ASKER = 3
"""In a minute. Their further ones get only what is spare, so that a flood costs the others nothing."""
SPARE_IN_PLAY, SPARE_OTHERWISE = 6, 12
"""Calls are spare while the last minute has had fewer than this."""
QUIET_BEFORE_WAITING = 4
"""Seconds without a call before a "waiting for" update, so that quick votes become one edit."""


class Urgency(Enum):
    """In order. The value is how many of the minute's calls may be spent, the rest being kept for better."""

    REVEAL = GROUP_CALLS_A_MINUTE
    PHASE = GROUP_CALLS_A_MINUTE - 2
    REPLY = GROUP_CALLS_A_MINUTE - 4
    WAITING = GROUP_CALLS_A_MINUTE // 2


class Pacer:
    """Its state is in the ledger, so that it holds across processes. With pacing off it obeys only holds."""

    def __init__(self, ledger: Ledger, *, paced: bool, in_play: bool) -> None:
        self._ledger, self._paced = ledger, paced
        self._spare = SPARE_IN_PLAY if in_play else SPARE_OTHERWISE

    def free_at(self, chat: Destination, state: ChatLedger, urgency: Urgency) -> float:
        moments = [state.held_until]
        if self._paced:
            moments.append(state.paid_until - BURST + 1)
        if self._paced and isinstance(chat, GroupChat):
            calls = [when for when, _ in self._ledger.calls]
            moments.append(_when_fewer(calls, urgency.value))
            if urgency is Urgency.WAITING and calls:
                moments.append(calls[-1] + QUIET_BEFORE_WAITING)
        return max(moments)

    def asker_free_at(self, asker: int | None) -> float:
        if asker is None:
            return 0
        calls = [when for when, _ in self._ledger.calls]
        own = [when for when, who in self._ledger.calls if who == asker]
        return min(_when_fewer(own, CALLS_FOR_ONE_ASKER), _when_fewer(calls, self._spare))

    def spend(self, chat: Destination, state: ChatLedger, asker: int | None, now: float) -> None:
        if self._paced:
            now = ceil(now * 10) / 10
            state.paid_until = round(max(state.paid_until, now - 0.1) + 1, 1)
            if isinstance(chat, GroupChat):
                self._ledger.calls.append((now, asker))

    def tidy(self, now: float) -> None:
        self._ledger.calls = [call for call in self._ledger.calls if call[0] + MINUTE > now]


def _when_fewer(calls: list[float], most: int) -> float:
    return calls[-most] + MINUTE if len(calls) >= most else 0
