"""Lengths of time, and deadlines. Telegram draws a deadline in the reader's time zone, counting down."""

from datetime import UTC, datetime

from core.state.options import Options, Pace
from core.visibility import PublicGame
from handlers.views.words import Words

MINUTE, HOUR, DAY = 60, 3600, 24 * 3600
SHORT_WAIT = 15 * MINUTE

ROUNDS_A_POINT = 0.85
"""In simulated games, at any size of table."""
SECONDS_A_ROUND = {Pace.FAST: 50, Pace.NORMAL: 75, Pace.RELAXED: 30 * MINUTE, Pace.SLOW: 22 * HOUR}
"""A guess at how long people take, without the break."""


def duration(_: Words, seconds: int) -> str:
    """Rounded down, once there are two or more of the larger unit."""
    if seconds >= 2 * DAY:
        return _.plural("{count} day", "{count} days", seconds // DAY)
    if seconds >= 2 * HOUR:
        return _("{hours} h", hours=seconds // HOUR)
    if seconds >= 2 * MINUTE:
        return _("{minutes} min", minutes=seconds // MINUTE)
    return _("{seconds} s", seconds=seconds)


def game_length(_: Words, options: Options) -> str:
    rounds = round(options.target * ROUNDS_A_POINT)
    if options.pace not in SECONDS_A_ROUND:
        return _.plural("about {count} round", "about {count} rounds", rounds)
    seconds, step = rounds * (SECONDS_A_ROUND[options.pace] + options.break_seconds), 5 * MINUTE
    return _("about {duration}", duration=duration(_, max(1, round(seconds / step)) * step))


def countdown(_: Words, moment: int) -> str:
    """Reads like "in 20 seconds". An old app shows the time instead, which needs no edit to stay true."""
    return _time(moment, "r", _("at {time} UTC", time=_utc(moment, "%H:%M:%S")))


def day_and_time(moment: int) -> str:
    """Reads like "Tue, 09:00"."""
    return _time(moment, "wt", _utc(moment, "%Y-%m-%d %H:%M UTC"))


def deadline(_: Words, game: PublicGame) -> str | None:
    """That of the phase in progress, if its clock is running."""
    moment = game.wait.deadline if game.wait and not game.paused_at else None
    allowed = game.options.seconds_for(game.round.phase) if game.round else None
    if not (moment and allowed):
        return None
    if allowed < SHORT_WAIT:
        return _("⏳ Time is up {when}", when=countdown(_, moment))
    within = _time(moment, "r", _("within {duration}", duration=duration(_, allowed)))
    return _("⏳ Time is up {when}", when=f"{within} ({_time(moment, 'wt', _utc(moment, '%H:%M UTC'))})")


def _time(moment: int, form: str, fallback: str) -> str:
    return f'<tg-time unix="{moment}" format="{form}">{fallback}</tg-time>'


def _utc(moment: int, pattern: str) -> str:
    return datetime.fromtimestamp(moment, UTC).strftime(pattern)
