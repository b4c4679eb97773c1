"""An event loop whose clock leaps to the next thing that is due, so a run never waits, and repeats."""

import asyncio
import selectors


class _LeapingSelector(selectors.DefaultSelector):
    seconds = 0.0

    def select(self, timeout=None):
        assert timeout is not None, "Nothing is left to happen"
        self.seconds += timeout
        return []


class HeldLoop(asyncio.SelectorEventLoop):
    def __init__(self):
        self._leaping = _LeapingSelector()
        super().__init__(self._leaping)

    def time(self):
        return self._leaping.seconds
