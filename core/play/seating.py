"""Who sits at the table: joining, leaving, going away and handing over."""

from core.model import SeatId
from core.play.dealing import fill_hand
from core.refusals import Reason, RulesRefusal
from core.state.game import HAND, Game, Seat, Status, cards_needed, is_stand_in
from core.state.round import HandingIn, PlayingA, Voting

MOST_FORMER = 4
"""Of those who have left and lost their seats, this many keep their scores. Any with none go first."""
MOST_KICKED = 100

STAND_IN_NAMES = (
    "Hemlock",
    "Arsenic",
    "Foxglove",
    "Wolfsbane",
    "Nightshade",
    "Toadstool",
    "Oleander",
    "Mandrake",
)


def join(game: Game, seat_id: SeatId, name: str) -> None:
    if seat_id in game.kicked:
        raise RulesRefusal(Reason.KICKED)
    seat = game.seat(seat_id)
    if game.locked and seat is None and not is_stand_in(seat_id):
        raise RulesRefusal(Reason.TABLE_LOCKED)
    if seat is None or seat.status is Status.REPLACED:
        _make_room(game, seat_id)
    if seat is None:
        seat = Seat(id=seat_id, name=name, status=Status.REPLACED)
        _add(game, seat)
    seat.name = name
    _sit_down(game, seat)


def add_stand_in(game: Game) -> None:
    taken = {seat.id for seat in game.seats if seat.present} | set(game.kicked)
    number = next(number for number in range(1, len(taken) + 2) if -number not in taken)
    join(game, -number, STAND_IN_NAMES[(number - 1) % len(STAND_IN_NAMES)])


def remove_stand_in(game: Game, now: int) -> None:
    stand_ins = [seat for seat in game.seats if is_stand_in(seat.id) and seat.present]
    if not stand_ins:
        raise RulesRefusal(Reason.NO_STAND_IN)
    leave(game, stand_ins[-1].id, now)


def stop_waiting(game: Game, seat_id: SeatId) -> None:
    if game.host == seat_id and not game.is_present(seat_id):
        game.host = None
        settle_host(game)


def rename(game: Game, seat_id: SeatId, name: str) -> None:
    if seat := game.seat(seat_id):
        seat.name = name


def come_back(game: Game, seat_id: SeatId) -> None:
    _sit_down(game, present_seat(game, seat_id))


def leave(game: Game, seat_id: SeatId, now: int) -> None:
    seat = present_seat(game, seat_id)
    seat.status, seat.since = Status.LEFT, now
    if game.round and isinstance(game.round.phase, Voting):
        game.round.phase.votes.pop(seat_id, None)
    settle_host(game)
    if game.in_lobby:
        game.seats.remove(seat)


def kick(game: Game, seat_id: SeatId, now: int, *, unseated: bool) -> None:
    if game.is_present(seat_id):
        leave(game, seat_id, now)
    elif not unseated or seat_id in game.kicked:
        raise RulesRefusal(Reason.NO_SUCH_PLAYER)
    game.kicked = [*game.kicked, seat_id][-MOST_KICKED:]


def go_away(game: Game, seat_id: SeatId, now: int) -> None:
    if (seat := game.seat(seat_id)) is None or not seat.ready:
        return
    if game.in_lobby:
        leave(game, seat_id, now)
    else:
        seat.status, seat.since = Status.AWAY, now


def present_seat(game: Game, seat_id: SeatId) -> Seat:
    seat = game.seat(seat_id)
    if seat is None or not seat.present:
        raise RulesRefusal(Reason.NOT_PLAYING)
    return seat


def settle_host(game: Game) -> None:
    """Hand over to the next person if the host has gone. A lobby's host may have yet to take a seat."""
    host = game.host
    if host is not None and (game.is_present(host) or (game.in_lobby and not game.seat(host))):
        return
    people = [seat for seat in game.following(host) if seat.present and not is_stand_in(seat.id)]
    people.sort(key=lambda seat: seat.status is Status.AWAY)
    game.host = people[0].id if people else None


def _add(game: Game, seat: Seat) -> None:
    """Past `MOST_FORMER`, it takes the place of a former player. Cards name places, so no seat may shift."""
    former = [
        each for each in game.seats if each.status is Status.REPLACED and not _has_a_part(game, each.id)
    ]
    if len(former) < MOST_FORMER:
        game.seats.append(seat)
    else:
        game.seats[
            game.seats.index(min(former, key=lambda each: (each.score != 0, each.score, each.since)))
        ] = seat


def _has_a_part(game: Game, seat_id: SeatId) -> bool:
    """In this round, or in the reveal that is still shown."""
    in_this = game.round is not None and seat_id in (
        game.round.judge,
        *game.round.played,
        *game.round.timed_out,
    )
    return in_this or (game.last is not None and seat_id in (game.last.judge, *game.last.totals))


def _sit_down(game: Game, seat: Seat) -> None:
    if seat.status is Status.ACTIVE:
        return
    seat.status, seat.silent_rounds = Status.JOINING, 0
    if game.in_lobby:
        seat.status = Status.ACTIVE
    elif _is_early(game) and len(seat.hand) + game.pile.spare >= HAND + game.options.cards_a_side:
        seat.status = Status.ACTIVE
        # Someone who left in this round and is back must not draw a card for the one they played.
        if not seat.hand or len(seat.hand) <= len(game.picks(seat.id)):
            fill_hand(game, seat)
    settle_host(game)


def _is_early(game: Game) -> bool:
    current = game.round
    return current is not None and current.number == 1 and isinstance(current.phase, PlayingA | HandingIn)


def _make_room(game: Game, newcomer: SeatId) -> None:
    taken = [seat for seat in game.seats if seat.status is not Status.REPLACED]
    needed = cards_needed(len(taken) + 1)
    if len(taken) < game.options.seats and (game.in_lobby or needed <= game.pile.size):
        return
    givers = sorted((seat for seat in taken if seat.status is Status.LEFT), key=lambda seat: seat.since)
    if not is_stand_in(newcomer):
        givers += sorted((seat for seat in taken if seat.status is Status.AWAY), key=lambda seat: seat.since)
        givers += [seat for seat in reversed(taken) if is_stand_in(seat.id)]
    if givers:
        _give_up(game, givers[0])
    elif len(taken) >= game.options.seats:
        raise RulesRefusal(Reason.TABLE_FULL, seats=game.options.seats)
    else:
        raise RulesRefusal(Reason.TOO_FEW_CARDS, seats=len(taken) + 1, needed=needed, cards=game.pile.size)


def _give_up(game: Game, seat: Seat) -> None:
    if seat.present:
        leave(game, seat.id, seat.since)
    picked = game.picks(seat.id)
    game.pile.discard(card for card in seat.hand if card not in picked)
    seat.hand = [card for card in seat.hand if card in picked]
    seat.status = Status.REPLACED
