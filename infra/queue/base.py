"""What every queue offers. Delivery is at least once."""

from typing import Protocol

MAX_DELAY = 900
"""Seconds. It is SQS's limit, and the local queue keeps it so that both runtimes hop alike."""


class QueueUnavailable(Exception):
    """The message may or may not have been queued; try again later."""


class Unprocessable(Exception):
    """Raised by a consumer for a message that no retry can mend. The runtime buries it and goes on."""


class Queue(Protocol):
    def send(self, lane: str, body: str, *, side: bool = False) -> None:
        """Queue a message for the courier. A lane's messages are handled one at a time, in order.

        Only so many `side` lanes are handled at once, and no other lane waits behind them.
        """

    def send_later(self, body: str, delay: int) -> None:
        """Queue a message for the clock, to arrive after `delay` seconds (0 to `MAX_DELAY`)."""

    def bury(self, body: str) -> None:
        """Put a message among the dead letters, for the owner to look at."""
