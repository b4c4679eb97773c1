"""When each lane next needs looking at. Unlike a timer in a queue, this is restored with the table."""

from handlers.storage.queue_messages import LaneName
from handlers.storage.record import Record


class Alarm(Record):
    KEY = "alarm#{}"
    LIFETIME = None
    DISPOSABLE = True

    lane: LaneName
    due: float
