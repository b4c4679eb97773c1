"""What can be seen of a game. Views are built from the public fields, never by deleting secret ones."""

from dataclasses import dataclass

from core.model import CardId, SeatId
from core.state.game import Ending, Game, Status
from core.state.options import Options
from core.state.reveal import Reveal
from core.state.round import PhaseName, PickingB, PlayingA, Question, Vote, Voting, Wait


@dataclass(frozen=True)
class RoundView:
    """What everyone knows of the round in progress."""

    number: int
    phase: PhaseName
    judge: SeatId
    cards_a_side: int
    a: tuple[CardId, ...]
    candidates: tuple[CardId, ...]
    b: tuple[CardId, ...]
    questions: tuple[Question, ...]
    on_turn: tuple[SeatId, ...]
    awaited: tuple[SeatId, ...]
    judge_is_active: bool = True
    can_tie: bool = True
    filled_in: tuple[PhaseName, ...] = ()


@dataclass(frozen=True)
class PublicSeat:
    id: SeatId
    name: str
    status: Status
    present: bool
    ready: bool
    since: int
    score: int


@dataclass(frozen=True)
class PublicGame:
    """What everyone knows of a game. Its fields mean what they do in `Game`."""

    id: str
    options: Options
    host: SeatId | None
    touched: int
    seats: tuple[PublicSeat, ...]
    kicked: tuple[SeatId, ...]
    started: bool
    in_lobby: bool
    short_handed: bool
    round: RoundView | None
    wait: Wait | None
    """The clock of the round's phase."""
    rounds_played: int
    last: Reveal | None
    next_judge: SeatId | None
    break_until: int | None
    paused_at: int | None
    locked: bool
    ending: Ending | None
    winner: SeatId | None


@dataclass(frozen=True)
class SeatView:
    """What one seat knows of the round besides."""

    round: RoundView
    seat: SeatId
    hand: tuple[CardId, ...]
    picks: tuple[CardId, ...]
    handed_in: tuple[CardId, ...]
    vote: Vote | None
    can_double: bool
    may_write: bool = False
    new_hand_in: int = 0


def public_game(game: Game) -> PublicGame:
    return PublicGame(
        id=game.id,
        options=game.options,
        host=game.host,
        touched=game.touched,
        seats=tuple(
            PublicSeat(seat.id, seat.name, seat.status, seat.present, seat.ready, seat.since, seat.score)
            for seat in game.seats
        ),
        kicked=tuple(game.kicked),
        started=game.started,
        in_lobby=game.in_lobby,
        short_handed=game.short_handed,
        round=round_view(game) if game.round else None,
        wait=game.round.wait if game.round else None,
        rounds_played=game.rounds_played,
        last=game.last,
        next_judge=game.next_judge,
        break_until=game.break_until,
        paused_at=game.paused_at,
        locked=game.locked,
        ending=game.ending,
        winner=game.winner,
    )


def round_view(game: Game) -> RoundView:
    if game.round is None:
        raise ValueError("No round is in progress")
    phase = game.round.phase
    return RoundView(
        number=game.round.number,
        phase=phase.name,
        judge=game.round.judge,
        cards_a_side=game.options.cards_a_side,
        a=() if isinstance(phase, PlayingA) else tuple(phase.a),
        candidates=tuple(c.card for c in phase.candidates) if isinstance(phase, PickingB | Voting) else (),
        b=tuple(candidate.card for candidate in phase.b) if isinstance(phase, Voting) else (),
        questions=tuple(phase.questions) if isinstance(phase, Voting) else (),
        on_turn=tuple(game.on_turn()),
        awaited=tuple(game.awaited()),
        judge_is_active=game.is_active(game.round.judge),
        can_tie=game.can_tie(),
        filled_in=tuple(game.round.filled_in),
    )


def seat_view(game: Game, seat_id: SeatId, shared: RoundView | None = None) -> SeatView:
    """Pass the round's view to share it among many seats."""
    seat = game.seat(seat_id)
    if game.round is None or seat is None:
        raise ValueError("No such seat in a round")
    phase = game.round.phase
    candidates = phase.candidates if isinstance(phase, PickingB | Voting) else []
    return SeatView(
        round=shared or round_view(game),
        seat=seat_id,
        hand=tuple(seat.hand),
        picks=tuple(game.picks(seat_id)),
        handed_in=tuple(candidate.card for candidate in candidates if candidate.owner == seat_id),
        vote=phase.votes.get(seat_id) if isinstance(phase, Voting) else None,
        can_double=seat.doubledown and seat_id != game.round.judge,
        may_write=game.may_write(seat),
        new_hand_in=seat.new_hand_in,
    )
