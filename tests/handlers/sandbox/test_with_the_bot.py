"""Autoplay and the hints against the real bot's buttons, without a browser."""

import random
import re

import pytest

from handlers.sandbox import alone, game
from handlers.sandbox.hints import next_step
from handlers.sandbox.runtime import listen, open_sandbox
from handlers.sandbox.verbs import VOTE, button_of, buttons_for, newest
from tests.handlers.sandbox.clock import StoppedClock


@pytest.fixture
def clock():
    return StoppedClock()


@pytest.fixture
async def room(clock):
    with listen(None) as listener:
        async with open_sandbox(listener, pause=0, clock=clock, dice=random.Random(1)) as sandbox:
            yield sandbox.room


async def hinted(room, words):
    """Waits for the hint to say this."""
    return await room.telegram.until(lambda: hint if words in (hint := next_step(room)).text else None)


async def obey(room, words):
    """Taps the button that the hint points at, as the player it names, and waits for the bot to redraw."""
    hint = await hinted(room, words)
    player = next((player for player in room.players if player.person.id == hint.player), room.visitor)
    message = room.telegram.chats[hint.chat].lookup(hint.message)
    edits = message.edits
    player.tap(message, hint.button)
    await room.telegram.until(lambda: message.edits > edits or message.deleted)


async def sit_out_the_break(room, clock):
    await hinted(room, "It’s the break")
    clock.skip(20)


def say(room, text):
    room.visitor.person.say(room.group, text)


def by_hand(room):
    for player in room.players:
        player.autoplay = False


async def play_to_a_ballot(room):
    """Gives a player who is to vote. Everyone is played by hand."""
    while True:
        player = await room.telegram.until(lambda: next((p for p in room.players if p.turn), None))
        if buttons_for(turn := player.turn, VOTE):
            return player
        player.tap(turn, turn.buttons[0].data)
        await room.telegram.until(lambda player=player, turn=turn: player.turn is not turn)


async def test_a_full_table_on_autoplay_plays_a_round_of_two_tap_turns(room):
    room.visitor.autoplay = True
    room.visitor.person.say(room.group, "/newgame classic party two-for-one")
    room.add_players(24)
    reveal = await room.telegram.until(lambda: room.group.find("The votes are in"), 60)
    assert all(player.person.name in reveal.text for player in room.players)


async def test_with_the_visitor_on_autoplay_the_first_game_starts_and_passes_its_break_by_itself(room):
    room.visitor.autoplay = True
    board = await room.telegram.until(lambda: room.group.find("Round 2"))
    assert board.from_bot
    assert [m for m in room.group.messages if not m.from_bot] == []


async def test_a_visitor_who_wandered_off_is_shown_the_way_back(room, clock):
    ana, until = room.visitor, room.telegram.until
    ana.person.say(room.group, "/newgame 50")
    await until(lambda: "Tap Start" in next_step(room).text)
    ana.tap(*room.lobby.start)
    while (wait := await until(lambda: ana.way_back or ana.turn or ana.next_round)) != ana.way_back:
        await until(lambda: not any(player.turn for player in room.players[1:]))
        clock.skip(120)
        await until(lambda wait=wait: wait not in (ana.turn, ana.next_round))
    assert next_step(room).text == "Ana is away. Tap I’m back in your private chat."
    await until(lambda: game.break_in(room.group))
    clock.skip(20)
    await obey(room, "Ana is away. Tap Join in the group")
    await until(lambda: not ana.way_back)


async def test_the_hint_does_not_offer_a_new_game_between_two_boards(room):
    ana, until = room.visitor, room.telegram.until
    ana.person.say(room.group, "/newgame")
    await until(lambda: "Tap Start" in next_step(room).text)
    lobby = room.lobby.message

    room.telegram.call("editMessageReplyMarkup", {"chat_id": room.group.id, "message_id": lobby.id})

    assert not lobby.buttons
    assert next_step(room).text == "The game is on. Follow it in the group."


async def test_after_a_resume_the_hint_is_about_the_turn_again(room):
    ana, until = room.visitor, room.telegram.until
    say(room, "/newgame")
    await obey(room, "Tap Start")
    await until(lambda: ana.turn)
    say(room, "/pause")
    await hinted(room, "your private chat. The clock is paused.")
    ana.tap(*game.resume_button(room.group))
    await until(lambda: ana.turn and not game.resume_button(room.group))
    assert next_step(room).text.endswith("Tap My cards in the group, or use your private chat.")


async def test_a_ballot_that_is_sent_again_waits_only_for_someone_who_has_not_voted(room):
    until = room.telegram.until
    say(room, "/newgame")
    await hinted(room, "Tap Start")
    by_hand(room)
    await obey(room, "Tap Start")
    voter = await play_to_a_ballot(room)
    for voted in (False, True):
        ballot = newest(voter.person.chat, VOTE)
        if voted:
            voter.person.tap_data(*ballot)  # Behind the sandbox's back, as a typed vote is.
            await until(lambda: not voter.turn)
        voter.person.tell_bot("/hand")
        await until(lambda old=ballot: (new := newest(voter.person.chat, VOTE)) and new != old)
        assert (voter.turn is None) == voted


async def test_a_watcher_votes_by_hand_and_autoplay_leaves_the_break_to_the_visitor(room):
    until = room.telegram.until
    room.add_watchers(2)
    zoe, yan = room.watchers
    say(room, "/newgame")
    await hinted(room, "Tap Start")
    await until(lambda: room.lobby.taken == 4)
    by_hand(room)
    zoe.autoplay = False
    await obey(room, "Tap Start")
    await play_to_a_ballot(room)
    hint = await hinted(room, "Vote with the audience")
    assert hint.player == zoe.person.id
    vote = zoe.tap(*button_of(room.group.lookup(hint.message), VOTE))
    await until(lambda: vote.answered and not yan.audience_vote)
    with room.telegram.monitor:
        for player in room.players:
            player.autoplay = True

    reveal = (await until(lambda: game.break_in(room.group))).message
    await until(lambda: room.visitor.next_round)
    assert sum(map(int, re.search(r"Audience: (\d) for A, (\d) for B", reveal.text).groups())) == 2
    await until(lambda: all(tap.answered for tap in room.telegram.taps.values()))
    assert not any(reveal in player.tapped for player in room.people)
    with room.telegram.monitor:
        zoe.autoplay = True
    await until(lambda: room.group.find("Round 2"))


async def test_a_full_table_can_start_and_seats_the_rest_when_it_grows(room, clock):
    say(room, "/newgame")
    await hinted(room, "Tap Start")
    room.add_players(12)
    await room.telegram.until(lambda: room.lobby.full)
    room.add_players(1)
    quinn = room.players[-1]
    await room.telegram.until(lambda: any(tap.answered for tap in quinn.joins.values()))
    for quinn.autoplay in (False, True):
        assert next_step(room).text == "Tap Start in the group. The table is full: no seat for Quinn."

    room.visitor.tap(*button_of(room.lobby.message, "settings"))
    settings = (await room.telegram.until(lambda: newest(room.group, "set"))).message
    for setting in ("show.deck", "party"):
        clock.skip(1)  # Any sooner, and it is half of a double tap.
        data = await room.telegram.until(
            lambda s=setting: [d for d in buttons_for(settings, "set") if s in d]
        )
        room.visitor.tap(settings, data[0])
        await room.telegram.until(lambda: all(tap.answered for tap in room.telegram.taps.values()))
    await room.telegram.until(lambda: room.lobby.taken == 17)
    assert next_step(room).text == "Tap Start in the group."


async def test_following_the_hint_starts_a_game_when_no_friend_joins(room):
    by_hand(room)
    say(room, "/newgame")
    await obey(room, "Tap Add stand-in in the group. To seat Ben")
    await obey(room, "Tap Add stand-in")
    await obey(room, "Tap Start")
    assert (await hinted(room, "Your turn")).chat == room.group.id


async def test_a_visitor_on_autoplay_with_no_friends_adds_stand_ins(room):
    by_hand(room)
    room.visitor.autoplay = True
    assert (await room.telegram.until(lambda: room.group.find("Round 1"))).from_bot


async def test_a_visitor_who_left_the_lobby_is_told_to_join_before_starting(room):
    say(room, "/newgame")
    await hinted(room, "Tap Start")
    room.visitor.tap(*button_of(room.lobby.message, "leave"))
    await obey(room, "Tap Join")
    assert next_step(room).text == "Tap Start in the group."


async def test_a_game_that_is_short_of_players_points_at_a_stand_in(room, clock):
    by_hand(room)
    say(room, "/newgame")
    await hinted(room, "Tap Add stand-in")
    for player in room.players[1:3]:
        player.autoplay = True
    await obey(room, "Tap Start")
    await room.telegram.until(lambda: game.board_in(room.group))
    room.players[1].person.say(room.group, "/leave")
    room.visitor.autoplay = True
    await sit_out_the_break(room, clock)
    await obey(room, "short of players")
    await room.telegram.until(lambda: room.group.find("Round 2"))
    assert "short" not in next_step(room).text


async def test_a_visitor_who_leaves_only_stand_ins_behind_is_told_to_join(room, clock):
    by_hand(room)
    say(room, "/newgame")
    for _ in range(2):
        taken = (await room.telegram.until(lambda: room.lobby)).taken
        await obey(room, "Tap Add stand-in")
        await room.telegram.until(lambda taken=taken: room.lobby.taken > taken)
    await obey(room, "Tap Start")
    await room.telegram.until(lambda: game.board_in(room.group))
    say(room, "/leave")
    await sit_out_the_break(room, clock)
    await obey(room, "Only stand-ins are left")
    await hinted(room, "Your turn")


@pytest.mark.parametrize("friends_joined", [False, True])
async def test_playing_alone_leaves_the_visitor_with_three_stand_ins(room, friends_joined):
    if friends_joined:
        say(room, "/newgame")
        await hinted(room, "Tap Start")
    await alone.set_up(room)
    assert [player for player in room.players if room.lobby.lists(player.person)] == [room.visitor]
    assert (room.lobby.taken, next_step(room).text) == (4, "Tap Start in the group.")


async def test_autoplay_plays_a_round_past_open_dilemmas_and_leaves_them_alone(room):
    telegram, ana = room.telegram, room.visitor.person
    say(room, "/poison")
    asked = await telegram.until(lambda: room.group.find(button="Reveal"))
    ana.tell_bot("/poison")
    await telegram.until(lambda: telegram.supports_inline and ana.chat.find(button="Family"))
    query = ana.ask_inline(room.group)
    await telegram.until(lambda: query.answered)
    dilemmas = {asked, ana.chat.last, ana.post_inline(query)}
    assert "New game" in next_step(room).text

    room.add_watchers(1)
    room.visitor.autoplay = True
    await telegram.until(lambda: room.group.find("Audience"))
    assert not any(player.tapped & dilemmas for player in room.people)
