"""Reading the day and month after /birthday."""

import re

from core.birthday import DAYS_IN_MONTH, Birthday
from handlers.views.personal import MONTHS
from handlers.views.words import Words

SHORTEST_MONTH = 3


def read_birthday(_: Words, text: str) -> Birthday | None:
    """None unless it can mean only one day: 3/4 is March to some and April to others."""
    numbers = [int(digits) for digits in re.findall(r"\d+", text) if len(digits) <= 2]
    if (month := _month_named(_, text.casefold())) is not None:
        readings = {(month, day) for day in numbers[:1]}
    elif len(numbers) < 2:
        return None
    elif re.match(r"\d{4}\D", text):
        readings = {(numbers[0], numbers[1])}
    else:
        readings = {(numbers[0], numbers[1]), (numbers[1], numbers[0])}
    real = [
        (month, day) for month, day in readings if 1 <= month <= 12 and 1 <= day <= DAYS_IN_MONTH[month - 1]
    ]
    return real[0] if len(real) == 1 else None


def _month_named(_: Words, text: str) -> int | None:
    words = [word for word in re.findall(r"[^\W\d]+", text) if len(word) >= SHORTEST_MONTH]
    for month, english in enumerate(MONTHS, 1):
        names = english.casefold(), _(english).casefold()
        if any(name in text or any(map(name.startswith, words)) for name in names):
            return month
    return None
