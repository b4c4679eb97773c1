"""From phase to phase. A phase closes the same way however it ended: whatever is missing is filled in."""

from collections.abc import Iterable
from math import ceil

from core.decks.ids import is_written
from core.dice import shuffled
from core.model import CardId, SeatId
from core.play import clock
from core.play.dealing import draw, fill_hand
from core.play.settling import settle_round
from core.state.game import Game, Status, is_stand_in
from core.state.options import HouseRule
from core.state.reveal import Reveal
from core.state.round import TOP_OF_DECK, Candidate, HandingIn, Phase, PickingB, PlayingA, Round, Voting


def advance(game: Game, now: float) -> list[Reveal]:
    """Go on until somebody is awaited, or the game takes a break, pauses or ends."""
    reveals = []
    while game.started and not game.ending:
        if game.round is None:
            if game.break_until or (judge := game.next_judge) is None:
                break
            begin_round(game, now, judge)
        elif isinstance(game.round.phase, PlayingA) and not game.on_turn():
            _replace_judge(game, game.round, now)
        elif game.awaited():
            break
        else:
            reveals += close_phase(game, game.round, now)
    return reveals


def begin_round(game: Game, now: float, judge: SeatId) -> None:
    for seat in game.seats:
        if seat.status is Status.JOINING:
            seat.status = Status.ACTIVE
        if seat.status is not Status.REPLACED:
            fill_hand(game, seat)
    lucky = HouseRule.LUCKY_DRAW in game.options.rules
    phase = PlayingA(picks=[TOP_OF_DECK] * game.options.cards_a_side if lucky else [])
    wait = clock.new_wait(game, phase, now)
    game.round = Round(number=game.rounds_played + 1, judge=judge, phase=phase, wait=wait)


def close_phase(game: Game, current: Round, now: float) -> list[Reveal]:
    if (
        isinstance(current.phase, PlayingA | PickingB)
        and len(current.phase.picks) < game.options.cards_a_side
    ):
        current.filled_in.append(current.phase.name)
    following_phase: Phase
    match current.phase:
        case PlayingA():
            following_phase = _close_a(game, current.judge, current.phase)
        case HandingIn():
            following_phase = _close_handing_in(game, current.number, current.phase)
        case PickingB():
            following_phase = _close_b(game, current.number, current.phase)
        case Voting():
            return [settle_round(game, current, current.phase, ceil(now))]
    current.phase, current.wait = following_phase, clock.new_wait(game, following_phase, now)
    return []


def _replace_judge(game: Game, current: Round, now: float) -> None:
    judges = [seat.id for seat in game.following(current.judge) if seat.status is Status.ACTIVE]
    if len(judges) > 1 and not all(map(is_stand_in, judges)):
        begin_round(game, now, judges[0])
    else:
        game.round, game.touched = None, ceil(now)


def _close_a(game: Game, judge: SeatId, phase: PlayingA) -> HandingIn:
    from_hand = [card for card in phase.picks if card != TOP_OF_DECK]
    _take(game, judge, from_hand)
    return HandingIn(a=from_hand + draw(game, game.options.cards_a_side - len(from_hand)))


def _close_handing_in(game: Game, number: int, phase: HandingIn) -> PickingB:
    for seat, cards in phase.picks.items():
        _take(game, seat, cards)
    owners = {card: seat for seat, cards in phase.picks.items() for card in cards}
    order = shuffled(owners, game.seed, "candidates", number)
    candidates = [Candidate(card=card, owner=owners[card]) for card in order]
    wanted = game.options.cards_a_side
    if len(order) > wanted:
        return PickingB(a=phase.a, candidates=candidates)
    candidates += [Candidate(card=card, owner=None) for card in draw(game, wanted - len(order))]
    return PickingB(a=phase.a, candidates=candidates, picks=[candidate.card for candidate in candidates])


def _close_b(game: Game, number: int, phase: PickingB) -> Voting:
    candidates = {candidate.card: candidate for candidate in phase.candidates}
    lots = shuffled(candidates.keys() - phase.picks, game.seed, "card B", number)
    b = [candidates[card] for card in (phase.picks + lots)[: game.options.cards_a_side]]
    judge_votes = HouseRule.ODDS_FOR_EVEN in game.options.rules and len(game.pickers()) % 2 == 1
    return Voting(a=phase.a, candidates=phase.candidates, b=b, judge_votes=judge_votes)


def _take(game: Game, seat_id: SeatId, cards: Iterable[CardId]) -> None:
    if seat := game.seat(seat_id):
        for card in cards:
            if is_written(card):
                seat.has_written = True
            else:
                seat.hand.remove(card)
