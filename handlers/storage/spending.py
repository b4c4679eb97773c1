"""What one sender has cost lately."""

from handlers.storage.record import DAY, Lifetime, Record, Since


class Spending(Record):
    """It is written only once a sender has cost a good deal, so most people never have one."""

    KEY = "spending"
    LIFETIME = Lifetime(7 * DAY, Since.LAST_WRITE)
    DISPOSABLE = True

    paid_until: float = 0
    """When all that they have cost will have been forgiven."""
