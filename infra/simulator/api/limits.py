"""How fast a bot may send and edit."""

import math
from collections import defaultdict, deque

from infra.simulator.api.errors import too_fast

GROUP_CALLS_A_MINUTE = 20
CHAT_BURST = 5
CALLS_A_SECOND = 30
LONGEST_FLOOD_WAIT = 8
"""Seconds that Telegram sits out by itself, before it answers 429 instead."""
_ROUNDING = 1e-6


class RateLimits:
    def __init__(self) -> None:
        self._overall: deque[float] = deque(maxlen=CALLS_A_SECOND)
        self._groups: dict[int, deque[float]] = defaultdict(lambda: deque(maxlen=GROUP_CALLS_A_MINUTE))
        self._rested_at: dict[int, float] = {}
        """When each chat will have its whole burst again, at one call a second."""

    def admit(self, chat: int, now: float) -> None:
        """Counts one call, or raises a 429. A refused call is not counted."""
        windows = [(self._overall, 1)]
        if chat < 0:
            windows.append((self._groups[chat], 60))
        rested_at = max(self._rested_at.get(chat, now), now)
        waits = [calls[0] + span - now for calls, span in windows if len(calls) == calls.maxlen]
        wait = max([rested_at - now - (CHAT_BURST - 1), *waits]) - _ROUNDING
        if wait > 0:
            raise too_fast(math.ceil(wait))
        self._rested_at[chat] = rested_at + 1
        for calls, _ in windows:
            calls.append(now)
