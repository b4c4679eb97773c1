"""What a game will soon ask of the group's allowance, so that lesser calls leave room for it."""

from typing import NamedTuple

from handlers.storage.chats import Group
from handlers.storage.ledger import Ledger
from handlers.views.turns import turn_key


class ToCome(NamedTuple):
    """The calls that a round still needs before its vote. During a vote, those of the next round."""

    boards: int = 0
    hands: int = 0
    voting: bool = False


def to_come(group: Group, ledger: Ledger) -> ToCome:
    """A hand is expected for each card turn of someone who plays in the group. In round one anyone may."""
    match = group.live_match
    if match is None or not match.game.started:
        return ToCome()
    game, current = match.game, match.game.round
    in_group = {user for user, player in match.players.items() if player.played_in_group or not game.last}
    everyone = sum(seat.ready and seat.id in in_group for seat in game.seats)
    judge = int(game.next_judge in in_group)
    if current is None or current.phase.name == "v":
        return ToCome(4, everyone + judge, voting=current is not None)
    turn = turn_key(game.id, current.number, current.phase.name)
    served = {user for user, shown in ledger.of(group.destination).ephemeral.items() if shown.turn == turn}
    boards, later = {"a": (3, everyone), "h": (2, judge), "b": (1, 0)}[current.phase.name]
    return ToCome(boards, len(in_group.intersection(game.awaited()) - served) + later)
