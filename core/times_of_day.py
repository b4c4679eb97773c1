"""The next time that the clocks of a place show an hour."""

from datetime import datetime, time, timedelta
from itertools import count
from zoneinfo import ZoneInfo


def next_time(hour: int, zone: str, after: float) -> float:
    """When daylight saving skips that hour it is the next one, and when it repeats it, the first."""
    place = ZoneInfo(zone)
    today = datetime.fromtimestamp(after, place).date()
    moments = (datetime.combine(today + timedelta(days), time(hour), place).timestamp() for days in count())
    return next(moment for moment in moments if moment > after)
