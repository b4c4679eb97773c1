"""A game and a move give a new game, or a refusal. The game passed in is never changed."""

from datetime import UTC, datetime
from math import ceil
from typing import NamedTuple, assert_never

from core import moves
from core.birthday import first_judge
from core.model import SeatId
from core.play import clock, flow, rights, seating, turns
from core.refusals import Reason, RulesRefusal
from core.standins import strategy
from core.standins.ratings import Dread, rated
from core.state.game import MIN_SEATS, Ending, Game, cards_needed, is_stand_in
from core.state.options import Options, Writing
from core.state.reveal import Reveal
from core.visibility import round_view, seat_view


class Step(NamedTuple):
    game: Game
    reveals: list[Reveal]


def new_game(game_id: str, seed: str, options: Options, host: SeatId, now: float) -> Game:
    """An empty lobby."""
    return Game(id=game_id, seed=seed, options=options, host=host, touched=int(now))


def apply(before: Game, move: moves.Move, now: float, dread: Dread = rated) -> Step:
    """Raises `RulesRefusal`. A move that changes nothing gives back the same object."""
    if isinstance(move, moves.TimePassed) and now < (clock.alarm(before) or float("inf")):
        return Step(before, [])
    if before.ending and not isinstance(move, moves.Rename):
        raise RulesRefusal(Reason.GAME_OVER)
    game = Game.model_validate(before.model_dump())  # A deep copy, several times quicker than model_copy.
    reveals = _make(game, move, now)
    reveals += flow.advance(game, now)
    while stand_in := next(filter(is_stand_in, game.awaited()), None):
        turns.take_turn(game, strategy.choose(seat_view(game, stand_in), dread, game.id), now)
        reveals += flow.advance(game, now)
    if game == before:
        return Step(before, [])
    if game.ending != before.ending or not isinstance(move, moves.Unattended):
        game.touched = ceil(now)
    return Step(game, reveals)


def _make(game: Game, move: moves.Move, now: float) -> list[Reveal]:
    if isinstance(move, moves.Turn):
        turns.take_turn(game, move, now)
    elif isinstance(move, moves.Seating):
        _reseat(game, move, ceil(now))
    elif isinstance(move, moves.TimePassed):
        return _time_passed(game, now)
    elif isinstance(move, moves.Skip):
        current = turns.current_round(game, move.round, move.phase)
        current.skipped += game.awaited()
        return flow.close_phase(game, current, now)
    else:
        _control(game, move, now)
    return []


def _reseat(game: Game, move: moves.Seating, now: int) -> None:
    match move:
        case moves.Join():
            seating.join(game, move.by, move.name)
        case moves.AskForSeat():
            seating.join(game.model_copy(deep=True), move.by, name="")
            game.touched = now
        case moves.StopWaiting():
            seating.stop_waiting(game, move.seat)
        case moves.Leave():
            seating.leave(game, move.by, now)
        case moves.ComeBack():
            seating.come_back(game, move.by)
        case moves.AddStandIn():
            seating.add_stand_in(game)
        case moves.RemoveStandIn():
            seating.remove_stand_in(game, now)
        case moves.Kick():
            seating.kick(game, move.seat, now, unseated=move.unseated)
        case moves.Unreachable():
            seating.go_away(game, move.seat, now)
        case _:
            assert_never(move)


def _control(game: Game, move: moves.Control, now: float) -> None:
    match move:
        case moves.Configure():
            _configure(game, move.options)
        case moves.Start():
            _start(game, move, now)
        case moves.Pause():
            _pause(game, now)
        case moves.Resume():
            _resume(game, move, now)
        case moves.EndBreak():
            _end_break(game, move)
        case moves.Lock():
            _lock(game, move)
        case moves.StopWriting():
            game.options = game.options.model_copy(update={"writing": Writing.NONE})
        case moves.TurnDelayed():
            clock.extend(game, move)
        case moves.End():
            _end(game, Ending.STOPPED)
        case moves.Rename():
            seating.rename(game, move.seat, move.name)
        case _:
            assert_never(move)


def _pause(game: Game, now: float) -> None:
    if not game.started:
        raise RulesRefusal(Reason.NOT_STARTED)
    game.paused_at = game.paused_at or ceil(now)


def _resume(game: Game, move: moves.Resume, now: float) -> None:
    if move.by is not None:
        seating.present_seat(game, move.by)
    if game.short_handed and not game.paused_at:
        raise RulesRefusal(Reason.TOO_FEW_PLAYERS, needed=MIN_SEATS)
    clock.resume(game, now)


def _end_break(game: Game, move: moves.EndBreak) -> None:
    if game.break_until is None or move.round != game.rounds_played:
        raise RulesRefusal(Reason.BREAK_OVER)
    if not rights.may_end_break(game, move.by):
        raise RulesRefusal(Reason.NOT_YOUR_BREAK)
    if game.paused_at:
        raise RulesRefusal(Reason.PAUSED)
    game.break_until = None


def _lock(game: Game, move: moves.Lock) -> None:
    if not game.started:
        raise RulesRefusal(Reason.NOT_STARTED)
    game.locked = move.locked


def _configure(game: Game, options: Options) -> None:
    if game.started:
        raise RulesRefusal(Reason.ALREADY_STARTED)
    if len(game.seats) > options.seats:
        raise RulesRefusal(Reason.TOO_MANY_PLAYERS, players=len(game.seats), seats=options.seats)
    game.options = options


def _start(game: Game, move: moves.Start, now: float) -> None:
    seating.present_seat(game, move.by)
    if game.started:
        raise RulesRefusal(Reason.ALREADY_STARTED)
    if not game.has_enough_players:
        raise RulesRefusal(Reason.TOO_FEW_PLAYERS, needed=MIN_SEATS)
    seats = [seat.id for seat in game.seats]
    if move.pile.size < (needed := cards_needed(len(seats))):
        raise RulesRefusal(Reason.TOO_FEW_CARDS, seats=len(seats), needed=needed, cards=move.pile.size)
    game.started, game.pile = True, move.pile.model_copy()
    seating.settle_host(game)
    today = datetime.fromtimestamp(now, UTC).date()
    flow.begin_round(game, now, first_judge(seats, move.birthdays, today, game.seed))


def _time_passed(game: Game, now: float) -> list[Reveal]:
    """Only one phase times out, however late this is: the next one's clock starts now."""
    current = game.round
    if game.break_until and not game.paused_at:
        game.break_until = None
    elif current is None or not clock.is_running(game):
        _end(game, Ending.IDLE)
    elif now < (current.wait.deadline or 0):
        current.wait.reminded = True
    else:
        current.timed_out += [seat for seat in game.awaited() if seat not in current.timed_out]
        return flow.close_phase(game, current, now)
    return []


def _end(game: Game, ending: Ending) -> None:
    if game.round:
        played = round_view(game)
        game.pile.discard(played.a + played.candidates)
    game.ending, game.round, game.break_until = ending, None, None
