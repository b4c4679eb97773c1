"""Who may do what to a game without being an admin of its group."""

from core.model import SeatId
from core.play.clock import is_running
from core.state.game import Game
from core.state.options import Pace

SKIP_AFTER = 10 * 60
END_AFTER = 3600


def is_host(game: Game, who: SeatId) -> bool:
    return who == game.host


def may_end_break(game: Game, who: SeatId) -> bool:
    return who in (game.host, game.next_judge)


def may_skip(game: Game, who: SeatId, now: float) -> bool:
    waited = game.round is not None and (game.paused_at or now) - game.round.wait.opened >= SKIP_AFTER
    return is_host(game, who) or (game.options.pace is Pace.UNTIMED and game.is_present(who) and waited)


def may_end(game: Game, who: SeatId, now: float) -> bool:
    abandoned = not is_running(game) and now - game.touched >= END_AFTER
    return is_host(game, who) or game.host is None or abandoned
