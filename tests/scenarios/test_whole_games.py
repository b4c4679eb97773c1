"""From /newgame to the winner, on each runtime."""

import re
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from handlers.updates.receive import receive
from tests.support.party import Party
from tests.support.runtimes import LambdaWorld, RunWorld
from tests.support.world import World

both_runtimes = pytest.mark.parametrize("runtime", [LambdaWorld, RunWorld])


@both_runtimes
def test_three_friends_who_have_never_met_the_bot_play_a_game(make_world, runtime):
    world = make_world(runtime)
    ana, ben, cleo = friends = [world.telegram.person(name) for name in ("Ana", "Ben", "Cleo")]
    party = Party(world, friends)

    ben.follow(party.tap(ben, "New game").url)
    world.settle()
    for friend in (ana, cleo):
        friend.follow(party.tap(friend, "Join").url)
        world.settle()
        assert "You're in! Go back to Friends" in friend.chat.last.text
    party.say(ana, "/startgame")

    while not party.game.ending:
        # The same person always breaks ranks, and so makes a tie for the others' judging.
        party.play_until("v")
        party.vote(*("B" if picker is cleo else "A" for picker in party.pickers))

    scores = party.scores()
    winner = max(scores, key=scores.get)
    assert scores[winner] >= 15
    assert party.chat.find(f"{winner} wins").labels == ["Rematch"]
    assert all(f"{winner} wins" in friend.chat.last.text for friend in friends)
    assert not [call.error for call in world.telegram.calls if call.status != 200]


@pytest.mark.parametrize(("runtime", "seats"), [(LambdaWorld, 6), (RunWorld, 6), (RunWorld, 16)])
def test_the_reveals_add_up_to_the_final_score(make_world, runtime, seats):
    party = Party(make_world(runtime), seats).start("4")
    party.play_to_the_end()

    told = dict.fromkeys((person.name for person in party.people), 0)
    for number, reveal in enumerate(party.reveals, 1):
        assert f"Round {number} " in reveal.text
        for points, names in re.findall(r"^([+-]\d+) (.+) · ", reveal.text, re.M):
            for name in names.split(", "):
                told[name] += int(points)
    assert told == party.scores()
    assert party.chat.find("The race").attachment.content.startswith(b"\x89PNG")
    assert not [
        message for person in party.people for message in person.chat.bot_messages[1:] if message.buttons
    ]


@pytest.mark.parametrize("store", [LambdaWorld, World], ids=["dynamodb", "sqlite"])
def test_fifteen_votes_at_once_all_count_and_there_is_one_reveal(make_world, store):
    world = make_world(store)
    party = Party(world, 16).start().play_until("v")
    for picker in party.pickers:
        picker.tap(party.turn(picker), "A")

    with ThreadPoolExecutor(15) as pool:
        answers = list(pool.map(partial(receive, world.services), world.telegram.take_updates()))
    world.settle()

    assert [answer.text for answer in answers] == ["Your vote: A"] * 15
    assert len(party.reveals) == 1
    assert len(party.game.last.votes) == 15


def test_run_carries_on_in_mid_round_and_keeps_the_deadline(make_world):
    world = make_world(RunWorld)
    party = Party(world).start("fast").play_until("v")
    first, second, late = party.pickers
    party.play(first, "A")

    world.switch_off()
    second.tap(party.turn(second), "A")
    world.switch_on()
    world.wait(44)
    assert not party.reveals

    world.wait(1)
    assert "Unanimous for A" in party.reveals[0].text
    assert re.search(rf"{late.name} · .*no vote", party.reveals[0].text)


def test_a_slow_game_on_lambda_survives_a_lost_timer_and_a_doubled_one(make_world):
    hour, world = 3600, make_world(LambdaWorld)
    party = Party(world, 3).start("slow")

    world.queue.timers *= 2
    world.wait(12 * hour - 1)
    assert party.step == "1a"
    assert sum("Time is running out" in message.text for message in party.judge.chat.bot_messages) == 1
    world.wait(1)
    assert party.step == "1h"
    assert party.game.round.wait.deadline == world.time + 12 * hour

    world.queue.timers.clear()
    world.wait(12 * hour - 1)
    assert party.step == "1h"
    world.wait(1)
    assert party.step == "1v"

    world.wait(12 * hour)
    assert "void" in party.reveals[0].text
    assert len(world.queue.timers) == 1


def test_twenty_four_play_two_for_one_with_every_rule_and_nothing_is_cut(world):
    rules = "two-for-one odds-for-even super-judge one-shot drink-up"
    party = Party(world, 24).start(f"3 party {rules}").play_until("b")

    numbers = [str(number) for number in range(1, 47)]
    assert party.judge.chat.last.labels == [*numbers, "Take back"]
    for chat in (party.judge.chat, party.chat):
        assert (
            re.findall(r"^(\d+)\. ", "\n".join(message.text for message in chat.bot_messages), re.M)[-46:]
            == numbers
        )
    assert " wins!" in party.play_to_the_end().text
    assert not [call.error for call in world.telegram.calls if call.status != 200]
