"""Deadlines, reminders and pauses. Time is data: the game says when it next wants to be looked at."""

from math import ceil

from core.moves import TurnDelayed
from core.state.game import Game
from core.state.options import LIMITS, Pace
from core.state.round import Phase, Wait

IDLE_LIMIT = 48 * 3600
MAX_EXTENSION = 3600
"""The most that refused turns can add to a phase, so that one dead chat cannot hold a game for ever."""


def new_wait(game: Game, phase: Phase, now: float) -> Wait:
    # A paused clock stands at the pause, and `resume` moves everything on from there.
    opened = game.paused_at or ceil(now)
    seconds = game.options.seconds_for(phase.name)
    return Wait(opened=opened, deadline=opened + seconds if seconds else None)


def restart(game: Game, now: float) -> None:
    """Give the phase its full time again, counted from `now`."""
    if game.round and (wait := game.round.wait).deadline:
        later = new_wait(game, game.round.phase, now).deadline or 0
        if later > wait.deadline:
            wait.deadline, wait.reminded = later, False


def extend(game: Game, move: TurnDelayed) -> None:
    if game.round and (game.round.number, game.round.phase.name) == (move.round, move.phase):
        most = IDLE_LIMIT if move.unsent else MAX_EXTENSION
        restart(game, min(move.until, game.round.wait.opened + most))


def resume(game: Game, now: float) -> None:
    """The phase gets its full time, since people have put their phones down. A break has been had."""
    paused_at, game.paused_at = game.paused_at, None
    if paused_at:
        game.break_until = None
    if paused_at and game.round:
        game.round.wait.opened += ceil(now) - paused_at
        restart(game, now)


def deadline(game: Game) -> int | None:
    """When the phase times out, if its clock is running."""
    return game.round.wait.deadline if game.round and is_running(game) else None


def is_running(game: Game) -> bool:
    """Whether time alone moves the game on."""
    return game.round is not None and game.paused_at is None and game.options.pace is not Pace.UNTIMED


def reminder_due(game: Game) -> int | None:
    if not (game.round and is_running(game) and LIMITS[game.options.pace].reminder):
        return None
    wait = game.round.wait
    if wait.reminded or wait.deadline is None:
        return None
    return wait.deadline - (game.options.seconds_for(game.round.phase.name) or 0) // 3


def alarm(game: Game) -> int | None:
    """The next moment at which time changes the game."""
    if game.ending:
        return None
    if game.break_until and not game.paused_at:
        return game.break_until
    if game.round and is_running(game):
        return reminder_due(game) or game.round.wait.deadline
    return game.touched + IDLE_LIMIT
