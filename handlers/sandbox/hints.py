"""The line that tells the visitor what to do next."""

from dataclasses import dataclass, replace

from core.state.game import MIN_SEATS
from handlers.sandbox import game
from handlers.sandbox.game import Lobby
from handlers.sandbox.keys import key_of
from handlers.sandbox.player import Player
from handlers.sandbox.room import Room
from handlers.sandbox.verbs import (
    MY_CARDS,
    TURNS,
    VOTE,
    Found,
    button_of,
    buttons_for,
    game_of,
    newest,
    round_of,
    verb_of,
)
from infra.simulator.world.messages import Message


@dataclass(frozen=True, slots=True)
class Hint:
    text: str
    chat: int | None = None
    """Where to look."""
    message: int | None = None
    """Its key, as the page knows it."""
    button: str | None = None
    """The data of that message's button to point at."""
    player: int | None = None
    """Who should tap it, if that matters."""


def next_step(room: Room) -> Hint:
    by_hand = [player for player in room.people if not player.autoplay]
    for player in by_hand:  # The audience goes first, since a player's vote may close the round.
        if board := player.audience_vote:
            name = player.person.name
            return _show(f"Vote with the audience: tap A or B in the group, as {name}.", board, player)
    for player in by_hand:
        if turn := player.turn:
            return _on_turn(room, player, turn)
    if not game.is_on(room.group):
        return _between_games(room)
    for player in by_hand:
        if player.link:
            return Hint(f"Press START on {_phone(room, player)}.", player.person.id)
    if lobby := room.lobby:
        return _in_the_lobby(room, lobby, by_hand)
    return _in_the_game(room, by_hand)


def _on_turn(room: Room, player: Player, turn: Message) -> Hint:
    data = buttons_for(turn, *TURNS)[0]
    whose = "Your" if player is room.visitor else f"{player.person.name}’s"
    task = f"{whose} turn: {TURNS[verb_of(data)]}"
    paused = " The clock is paused." if game.resume_button(room.group) else ""
    if not player.plays_in_group:
        return _show(f"{task}, in {_private_chat(room, player)}.{paused}", turn)
    for shown in room.group.ephemeral_for(player.person):
        if data in buttons_for(shown, *TURNS):
            return _show(f"{task}. Nobody else in the group sees this message.{paused}", shown, player)
    verb, label = (VOTE, "A or B") if verb_of(data) == VOTE else (MY_CARDS, "My cards")
    text = f"{task}. Tap {label} in the group, or use {_private_chat(room, player)}.{paused}"
    board = game.board_in(room.group)
    found = button_of(board, verb) if board else None
    if not found or round_of(found.data) != round_of(data):  # Their board is on its way.
        return Hint(text, room.group.id, player=player.person.id)
    return _show(text, found.message, player) if verb == VOTE else _point(text, found, player)


def _between_games(room: Room) -> Hint:
    if not (new := newest(room.group, *game.ENDINGS)):
        return Hint("Type /newgame in the group to open a game.", room.group.id)
    if verb_of(new.data) == "rematch":
        return _point("That’s the game! Tap Rematch, or type /newgame.", new)
    friends = " Your friends join by themselves." if any(p.autoplay for p in room.players[1:]) else ""
    return _point(f"Tap New game in the group.{friends}", new)


def _in_the_lobby(room: Room, lobby: Lobby, by_hand: list[Player]) -> Hint:
    visitor = room.visitor
    if not visitor.autoplay and not lobby.lists(visitor.person) and not lobby.full:
        return _point("Tap Join in the group.", lobby.join, visitor)
    if room.friends_are_joining(lobby):
        return Hint("Your friends are joining…")
    # Only someone with a seat can add a stand-in or start.
    seated = [player for player in [*by_hand, *room.players] if lobby.lists(player.person)]
    if not seated:
        return _point("Tap Join in the group.", lobby.join, visitor)
    where = "in the group" if seated[0] is visitor else f"in the group, as {seated[0].person.name}"
    aside = _about_the_others(room, lobby)
    if lobby.short and (add := button_of(lobby.message, "add")):
        return _point(f"A game needs {MIN_SEATS}. Tap Add stand-in {where}.{aside}", add, seated[0])
    return _point(f"Tap Start {where}.{aside}", lobby.start, seated[0])


def _about_the_others(room: Room, lobby: Lobby) -> str:
    unseated = [player for player in room.players if not lobby.lists(player.person)]
    if unseated and lobby.full:
        return f" The table is full: no seat for {_names(unseated)}."
    this_game = game_of(lobby.join.data)
    if unasked := [p for p in unseated if not p.autoplay and this_game not in p.sitting_out]:
        return f" To seat {unasked[0].person.name}, tap Join as them."
    return ""


def _in_the_game(room: Room, by_hand: list[Player]) -> Hint:
    board = game.board_in(room.group)
    for player in by_hand:
        if back := player.way_back:
            return _away(room, player, back, board)
    if board and (add := button_of(board, "add")):
        return _point("The game is short of players. Tap Join or Add stand-in in the group.", add)
    if board and game.lacks_people(board) and (join := button_of(board, "join")):
        return _point("Only stand-ins are left. Tap Join in the group.", join)
    if resume := game.resume_button(room.group):
        return _point("The game is paused. Tap Resume in the group.", resume)
    if next_round := game.break_in(room.group):
        return _in_the_break(room, next_round, by_hand)
    if waiting := [player for player in room.people if player.turn]:
        return Hint(f"Waiting for {_names(waiting)}…")
    return Hint("The game is on. Follow it in the group.")


def _away(room: Room, player: Player, back: Found, board: Message | None) -> Hint:
    away = f"{player.person.name} is away."
    if player.plays_in_group and board and (join := button_of(board, "join")):
        return _point(f"{away} Tap Join in the group to play again.", join, player)
    return _point(f"{away} Tap I’m back in {_private_chat(room, player)}.", back)


def _in_the_break(room: Room, public: Found, by_hand: list[Player]) -> Hint:
    said = "It’s the break: time to argue."
    for player in by_hand:
        if not (own := player.next_round):
            continue
        if not player.plays_in_group:
            return _point(f"{said} Tap Next round in {_private_chat(room, player)} to go on.", own)
        who = "" if player is room.visitor else f", as {player.person.name},"
        return _point(f"{said} Tap Next round in the group{who} to go on.", public, player)
    return Hint(f"{said} The next round starts by itself.")


def _point(text: str, found: Found, player: Player | None = None) -> Hint:
    return replace(_show(text, found.message, player), button=found.data)


def _show(text: str, message: Message, player: Player | None = None) -> Hint:
    return Hint(text, message.chat_id, key_of(message), player=player.person.id if player else None)


def _names(players: list[Player]) -> str:
    more = f" and {len(players) - 3} more" if len(players) > 3 else ""
    return ", ".join(player.person.name for player in players[:3]) + more


def _private_chat(room: Room, player: Player) -> str:
    return "your private chat" if player is room.visitor else f"{player.person.name}’s private chat"


def _phone(room: Room, player: Player) -> str:
    return "your phone" if player is room.visitor else f"{player.person.name}’s phone"
