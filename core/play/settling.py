"""The end of a round: points, discards, a winner, and who has gone quiet."""

from core.model import SeatId
from core.play.seating import go_away
from core.scoring import Tally, score
from core.state.game import Ending, Game
from core.state.reveal import Reveal
from core.state.round import Round, Voting

SILENT_ROUNDS = 2


def settle_round(game: Game, current: Round, phase: Voting, now: int) -> Reveal:
    # In seat order: the order of arrival is nobody's business.
    votes = {seat.id: phase.votes[seat.id] for seat in game.seats if seat.id in phase.votes}
    owners = [candidate.owner for candidate in phase.b if candidate.owner is not None]
    players = [seat.id for seat in game.active()]
    result = score(Tally(current.judge, players, votes, owners), game.options.rules)
    for seat in game.seats:
        seat.score += result.points_of(seat.id)
        seat.doubledown &= seat.id not in result.lost_doubledowns
    game.pile.discard(phase.a + [candidate.card for candidate in phase.candidates])

    abstained = game.awaited()
    game.round, game.touched, game.winner = None, now, _winner(game)
    if game.winner is not None:
        game.ending = Ending.WON
    elif seconds := game.options.break_seconds:
        game.break_until = now + seconds
    game.last = Reveal(
        number=current.number,
        judge=current.judge,
        a=phase.a,
        b=phase.b,
        votes=votes,
        abstained=abstained,
        questions=len(phase.questions),
        result=result,
        totals={seat.id: seat.score for seat in game.seats if seat.present or result.points_of(seat.id)},
        went_away=[] if game.ending else _send_away(game, current, now),
    )
    return game.last


def _winner(game: Game) -> SeatId | None:
    best = max((seat.score for seat in game.active()), default=0)
    leaders = [seat.id for seat in game.active() if seat.score == best]
    return leaders[0] if best >= game.options.target and len(leaders) == 1 else None


def _send_away(game: Game, finished: Round, now: int) -> list[SeatId]:
    gone = []
    for seat in game.active():
        if seat.id in finished.played:
            seat.silent_rounds = 0
        elif seat.id in finished.timed_out and seat.id not in finished.skipped:
            seat.silent_rounds += 1
        if seat.silent_rounds >= SILENT_ROUNDS:
            go_away(game, seat.id, now)
            gone.append(seat.id)
    return gone
