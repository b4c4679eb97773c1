"""Many people asking at once, in a group whose allowance is paced."""

import pytest

from handlers.storage.keys import BotPartition
from handlers.storage.unit_of_work import UnitOfWork
from tests.support.dilemmas import crowd
from tests.support.party import Party


@pytest.fixture
def world(make_world):
    return make_world(paced=True)


def rules_in(party):
    return [message for message in party.chat.bot_messages if "The judge plays" in message.text]


def test_the_answer_that_serves_a_crowd_is_not_dropped_in_a_flood(world, party):
    party.host.say(party.chat, "/rules")
    for number, fan in enumerate(crowd(world, 10)):
        fan.say(party.chat, f"/addcard Card {number}")
    world.wait(30)
    assert len(rules_in(party)) == 1


def test_a_player_does_not_wait_for_the_onlookers_answer(world, party):
    party.start()
    world.wait(61)
    for fan, command in zip(
        crowd(world, 7), ("help", "privacy", "stats", "score", "deck", "rules"), strict=False
    ):
        party.say(fan, f"/{command}")
        world.wait(1)
    assert not rules_in(party)
    party.say(party.host, "/rules")
    world.wait(90)
    assert [message.at for message in rules_in(party)] == [world.time - 90]


def test_after_a_lull_it_is_answered_again(world, party):
    for seconds in (5, 9, 1):
        party.say(party.host, "/rules")
        world.wait(seconds)
    assert len(rules_in(party)) == 2


def test_starting_and_ending_games_of_stand_ins_does_not_make_the_bot_look_full(world):
    party = Party(world, 1)
    for _ in range(6):
        party.say(party.host, "/newgame")
        world.wait(20)
        for _ in range(15):
            party.tap(party.host, "Add stand-in", party.lobby)
        party.say(party.host, "/startgame")
        party.say(party.host, "/endgame")
        world.wait(20)
    assert 0 < UnitOfWork(world.services).allowance.get(BotPartition()).load < 0.25
