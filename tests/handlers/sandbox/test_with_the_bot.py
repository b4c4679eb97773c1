"""Autoplay and the hints against the real bot's buttons, without a browser."""

import random

import pytest

from handlers.local.time import SkippableClock
from handlers.sandbox.hints import next_step
from handlers.sandbox.runtime import listen, open_sandbox


@pytest.fixture
def clock():
    return SkippableClock(lambda: 1_800_000_000)


@pytest.fixture
async def room(clock):
    with listen(None) as listener:
        async with open_sandbox(listener, pause=0, clock=clock, dice=random.Random(1)) as sandbox:
            yield sandbox.room


async def test_a_full_table_on_autoplay_plays_a_round_of_two_tap_turns(room):
    room.visitor.autoplay = True
    room.visitor.person.say(room.group, "/newgame classic party two-for-one")
    room.add_players(24)
    reveal = await room.telegram.until(lambda: room.group.find("Standings"), 60)
    assert all(player.person.name in reveal.text for player in room.players)


async def test_with_the_visitor_on_autoplay_the_first_game_starts_by_itself(room):
    room.visitor.autoplay = True
    board = await room.telegram.until(lambda: room.group.find("Round 1"))
    assert board.from_bot
    assert [m for m in room.group.messages if not m.from_bot] == []


async def test_a_visitor_who_wandered_off_is_shown_the_way_back(room, clock):
    ana, until = room.visitor, room.telegram.until
    ana.person.say(room.group, "/newgame 50")
    await until(lambda: "Tap Start" in next_step(room).text)
    ana.tap(*room.lobby)
    while await until(lambda: ana.way_back or ana.turn) is ana.turn:
        turn = ana.turn
        await until(lambda: not any(player.turn for player in room.players[1:]))
        clock.skip(120)
        await until(lambda turn=turn: not turn.buttons)
    assert next_step(room).text == "Ana is away. Tap I’m back on your phone."
    ana.tap(*ana.way_back)
    assert (await until(lambda: ana.turn)).buttons


async def test_the_hint_does_not_offer_a_new_game_between_two_boards(room):
    ana, until = room.visitor, room.telegram.until
    ana.person.say(room.group, "/newgame")
    await until(lambda: "Tap Start" in next_step(room).text)
    lobby = room.lobby.message

    room.telegram.call("editMessageReplyMarkup", {"chat_id": room.group.id, "message_id": lobby.id})

    assert not lobby.buttons
    assert next_step(room).text == "The game is on. Follow it in the group."
