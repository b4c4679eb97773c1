"""Sets up a lobby of the visitor and stand-ins, with the taps that a person would make."""

from collections.abc import Callable
from typing import TypeVar

from handlers.sandbox.game import Lobby
from handlers.sandbox.player import Player
from handlers.sandbox.room import Room
from handlers.sandbox.verbs import button_of, game_of

T = TypeVar("T")

PLAYERS = 4
PATIENCE = 10
"""Seconds for the bot to show each step."""


async def set_up(room: Room) -> None:
    """Raises `TimeoutError` if the bot refuses a step."""
    visitor, friends = room.visitor, room.players[1:]
    with room.telegram.monitor:
        for player in room.players:
            player.autoplay, player.link = False, None
    # A Join that is still on its way would seat a friend behind our back.
    await _until(room, lambda: all(tap.answered for friend in friends for tap in friend.joins.values()))
    if not room.lobby:
        visitor.person.say(room.group, f"/newgame@{room.telegram.username}")
    lobby = await _until(room, lambda: room.lobby)
    for friend in friends:
        friend.sitting_out.add(game_of(lobby.join.data))
    while friend_in := next((friend for friend in friends if lobby.lists(friend.person)), None):
        lobby = await _tap(room, lobby, friend_in, "leave")
    if not lobby.lists(visitor.person):
        lobby = await _tap(room, lobby, visitor, "join")
    while lobby.taken < PLAYERS:
        lobby = await _tap(room, lobby, visitor, "add")


async def _tap(room: Room, lobby: Lobby, player: Player, verb: str) -> Lobby:
    """Gives the lobby as the bot redraws it."""
    before = lobby.message.text
    player.tap(*await _until(room, lambda: button_of(lobby.message, verb)))
    return await _until(room, lambda: now if (now := room.lobby) and now.message.text != before else None)


async def _until(room: Room, condition: Callable[[], T | None]) -> T:
    return await room.telegram.monitor.until(condition, PATIENCE)
