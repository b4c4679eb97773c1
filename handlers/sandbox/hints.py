"""The line that tells the visitor what to do next."""

from dataclasses import dataclass

from handlers.sandbox.room import Player, Room
from handlers.sandbox.verbs import TURNS, Found, buttons_for, verb_of


@dataclass(frozen=True, slots=True)
class Hint:
    text: str
    chat: int | None = None
    """Where to look."""
    button: str | None = None
    """The data of a button in the group to point at."""


def next_step(room: Room) -> Hint:
    by_hand = [player for player in room.players if not player.autoplay]
    for player in by_hand:
        if player.link:
            return Hint(f"Press START on {_phone(room, player)}.", player.person.id)
    for player in by_hand:
        if turn := player.turn:
            action = TURNS[verb_of(buttons_for(turn, *TURNS)[0])]
            whose = "Your" if player is room.visitor else f"{player.person.name}’s"
            return Hint(f"{whose} turn: {action}, on {_phone(room, player)}.", player.person.id)
    if start := room.lobby:
        return _in_the_lobby(room, start, by_hand)
    if room.game_is_on:
        return _in_the_game(room, by_hand)
    if not (new := room.newest("new", "rematch")):
        return Hint("Type /newgame in the group to open a game.", room.group.id)
    if verb_of(new.data) == "rematch":
        return Hint("That’s the game! Tap Rematch, or type /newgame.", room.group.id, new.data)
    return Hint("Tap New game in the group. Your friends join by themselves.", room.group.id, new.data)


def _in_the_lobby(room: Room, start: Found, by_hand: list[Player]) -> Hint:
    for name in (player.person.name for player in by_hand):
        if name not in start.message.text:
            return Hint(
                f"To seat {name}, choose “as {name}” above the group chat and tap Join.", room.group.id
            )
    if not room.all_joined(start.data):
        return Hint("Your friends are joining…")
    return Hint("Tap Start in the group.", room.group.id, start.data)


def _in_the_game(room: Room, by_hand: list[Player]) -> Hint:
    for player in by_hand:
        if player.way_back:
            return Hint(
                f"{player.person.name} is away. Tap I’m back on {_phone(room, player)}.", player.person.id
            )
    if resume := room.newest("resume"):
        return Hint("The game is paused. The group chat says how to go on.", resume.message.chat_id)
    if waiting := [player.person.name for player in room.players if player.turn]:
        more = f" and {len(waiting) - 3} more" if len(waiting) > 3 else ""
        return Hint(f"Waiting for {', '.join(waiting[:3])}{more}…")
    return Hint("The game is on. Follow it in the group.")


def _phone(room: Room, player: Player) -> str:
    return "your phone" if player is room.visitor else f"{player.person.name}’s phone"
