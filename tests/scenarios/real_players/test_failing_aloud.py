"""Nothing fails in silence: the person is told, or the owner's log says what Telegram said."""

import math

import pytest

from handlers.storage.keys import GroupLane
from infra.simulator.api.faults import Fault
from infra.store.base import Write
from tests.support.party import Party


@pytest.mark.parametrize("times", [1, 2, 12])
def test_a_turn_that_is_refused_in_new_words_is_logged_and_tried_again(world, party, times):
    picker = party.start("fast").pickers[0]
    world.errors_expected = True
    world.telegram.faults.add(Fault("400", description="NEVER_SEEN"), chat=picker.id, times=times)
    party.play(party.judge)
    while not party.turn(picker):
        assert party.step == "1h"
        world.wait(1)
    assert "NEVER_SEEN" in world.errors.logged[0]
    assert party.game.round.wait.deadline - world.time > 25
    assert party.play(picker).text == "Got it."


def test_a_turn_that_telegram_never_takes_does_not_hold_the_game_for_ever(world, party):
    picker = party.start("fast").pickers[0]
    world.errors_expected = True
    world.telegram.faults.add(Fault("400", description="NEVER_SEEN"), chat=picker.id, times=math.inf)
    party.play(party.judge)
    for other in party.pickers[1:]:
        party.play(other)
    world.wait(270)
    assert party.game.seat(picker.id).status == "away"
    assert party.step != "1h"


def test_an_exception_of_our_own_is_logged_with_its_traceback(world, party, monkeypatch):
    world.errors_expected = True
    monkeypatch.setattr("telegram.Bot.send_message", lambda *_, **__: _raising())
    party.tell(party.admin, "/help")
    assert "ZeroDivisionError" in world.errors.logged[0]
    assert "_raising" in world.errors.logged[0]


async def _raising():
    return 1 / 0


def test_a_group_that_forbids_files_and_photos_is_told_why_none_comes(party):
    party.chat.forbid("photo", "document")
    party.add_cards("Lick a bus")
    party.tap(party.admin, "Export", browser := party.say(party.admin, "/deck"))
    assert "does not let me send files" in party.chat.last.text
    party.start("3").play_to_the_end()
    assert party.chat.find("does not let me send photos")
    party.chat.forbid()
    party.tap(party.admin, "Export", browser)
    assert party.chat.last.attachment


@pytest.mark.parametrize("fault", [Fault("502"), Fault("400")])
def test_an_export_that_keeps_failing_is_given_up_aloud(world, party, fault):
    world.errors_expected = True
    world.telegram.faults.add(fault, method="sendDocument", times=math.inf)
    party.add_cards("Lick a bus")
    party.tap(party.admin, "Export", party.say(party.admin, "/deck"))
    world.wait(30)
    assert "would not take the file" in party.chat.last.text


def test_under_pacing_replies_are_merged_and_a_refusal_is_not_lost(make_world):
    party = Party(world := make_world(paced=True, reaction_time=1))
    for number in range(24):
        party.admin.say(party.chat, f"/addcard Card number {number} " + "x" * 300 * (number == 15))
        world.wait(0.5)
    world.wait(300)
    said = "\n".join(message.text for message in party.chat.bot_messages)
    assert (said.count("Added as"), said.count("Not added")) == (23, 1)
    assert len(party.chat.bot_messages) < 20


def test_under_pacing_each_of_many_previews_keeps_its_buttons(make_world):
    party = Party(world := make_world(paced=True, reaction_time=1))
    files = {f"{number}.txt": f"Lick bus {number}".encode() for number in range(9)}
    party.admin.send_album(party.chat, files, reply_to=party.say(party.admin, "/deck"))
    world.wait(120)
    assert sum("Add 1 card" in message.labels for message in party.chat.bot_messages) == 9


def test_a_vote_gets_its_time_again_after_telegram_was_down(world, party):
    party.start().play_until("v")
    world.telegram.faults.add(Fault("502"), times=math.inf)
    world.wait(600)
    world.telegram.faults.clear()
    world.wait(110)
    assert party.step == "1v"
    assert "no vote" not in party.vote("A", "A", "B").text


def test_an_unreadable_old_group_does_not_stop_private_commands(world, party):
    old = Party(world, party.people, title="Old").start("3")
    old.play_to_the_end()
    party.start()
    world.queue.timers.clear()  # The old group's would be buried, as any is whose record is damaged.
    head = world.store.get(str(GroupLane(old.chat.id)), "head")
    world.store.commit([Write(head.partition, head.key, "{broken", head.version)])
    world.errors_expected = True
    assert "You are the judge" in party.tell(party.judge, "/hand").text
    for command, said in ("/score", "Standings"), ("/stats", "📊"), ("/rules", "How to play"):
        assert said in party.tell(party.judge, command).text


def test_someone_in_many_newer_groups_still_finds_their_game(world, party):
    judge = party.start("untimed").judge
    for number in range(25):
        other = Party(world, [judge], title=f"Other {number}")
        other.say(judge, "/newgame")
        if number % 5:
            other.say(judge, "/endgame")
    assert "You are the judge" in party.tell(judge, "/hand").text
