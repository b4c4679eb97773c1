"""A clock for tests of the sandbox."""

from handlers.local.time import SkippableClock

EVENING = 1_800_043_200
MOMENT = 3


class StoppedClock(SkippableClock):
    """It stands still, but jumps over any wait of a moment, so that the bot's brief pauses cost no time."""

    def __init__(self):
        super().__init__(lambda: EVENING)

    async def nap_until(self, due, unless=None):
        if 0 < due - self.now() <= MOMENT:
            self.skip(due - self.now())
        await super().nap_until(due, unless)
