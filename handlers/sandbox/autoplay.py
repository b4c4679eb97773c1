"""Players who tap at random, through Telegram like anyone else."""

import asyncio
import contextlib
import random
from collections.abc import Callable

from handlers.sandbox import game
from handlers.sandbox.player import Player
from handlers.sandbox.room import Room
from handlers.sandbox.verbs import (
    NEXT_ROUND,
    TURNS,
    VOTE,
    Found,
    button_of,
    buttons_for,
    newest,
    verb_of,
)
from infra.simulator.world.messages import Message

PATIENCE = 4
"""Seconds to wait for the bot before tapping again, as after a tap that it refused."""

BRISK, LEISURELY = 0.15, 4
"""Times the usual pause."""

Choice = tuple[Message, list[str]]
"""A message, and the data of the buttons to choose from."""


class Autoplay:
    def __init__(self, room: Room, pause: float, dice: random.Random) -> None:
        self._room = room
        self._pause = pause
        self._dice = dice

    async def run(self) -> None:
        playing = 0
        async with asyncio.TaskGroup() as tasks:
            while True:
                tasks.create_task(self._play(await self._arrival(playing)))
                playing += 1

    async def _arrival(self, index: int) -> Player:
        return await self._room.telegram.monitor.until(lambda: self._room.people[index], None)

    async def _play(self, player: Player) -> None:
        while True:
            _, options = await self._room.telegram.monitor.until(lambda: self._choice(player), None)
            await asyncio.sleep(self._pause * _pace(player, options[0]) * self._dice.uniform(0.6, 1.4))
            if (choice := self._choice(player)) and choice[1] == options:
                await self._tap(player, *choice)

    async def _tap(self, player: Player, message: Message, options: list[str]) -> None:
        data, edits = self._dice.choice(options), message.edits
        tap = player.tap(message, data)
        await self._wait(lambda: tap.answered)
        if tap.url:
            player.person.follow(tap.url)
        # A vote with the audience changes no message.
        if verb_of(data) in (*TURNS, NEXT_ROUND, "start", "add") and not player.watching:
            await self._wait(lambda: message.edits > edits or message.deleted)

    async def _wait(self, condition: Callable[[], bool]) -> None:
        with contextlib.suppress(TimeoutError):
            await self._room.telegram.monitor.until(condition, PATIENCE)

    def _choice(self, player: Player) -> Choice | None:
        if not player.autoplay:
            return None
        if turn := player.turn:
            return turn, buttons_for(turn, *TURNS)
        if board := player.audience_vote:
            return board, buttons_for(board, VOTE)
        found = player.way_back or player.way_in or self._end_of_break(player) or self._host(player)
        return (found.message, [found.data]) if found else None

    def _end_of_break(self, player: Player) -> Found | None:
        """While the visitor plays anyone by hand, the break is theirs."""
        room = self._room
        unattended = all(each.autoplay for each in room.people)
        may_end_it = unattended and player.next_round and not game.resume_button(room.group)
        return game.break_in(room.group) if may_end_it else None

    def _host(self, player: Player) -> Found | None:
        """With the visitor on autoplay too, the first game opens and starts by itself."""
        room = self._room
        if player is not room.visitor:
            return None
        if lobby := room.lobby:
            if room.friends_are_joining(lobby) or not lobby.lists(player.person):
                return None
            return button_of(lobby.message, "add") if lobby.short else lobby.start
        new = newest(room.group, "new")
        return new if new and not player.joins and new.message not in player.tapped else None


def _pace(player: Player, data: str) -> float:
    """Friends are in before the visitor reaches for Start, and the audience before the vote closes."""
    if verb_of(data) == "join" or player.watching:
        return BRISK
    return LEISURELY if verb_of(data) == NEXT_ROUND else 1
