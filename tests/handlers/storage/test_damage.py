"""One unreadable record stops only what needs that record."""

import pytest

from handlers.storage.chats import Group
from handlers.storage.record import Damaged
from infra.store.base import Write
from tests.support.party import Party

JUNK = '{"format": 1, "junk": true}'


def damage(world, partition, prefix):
    items = world.store.query(partition, prefix)
    assert items
    world.store.commit([Write(partition, item.key, JUNK, None) for item in items])
    world.errors_expected = True


@pytest.mark.parametrize(
    "body",
    ["", "[]", "null", '{"format": "two"}', '{"format": -1}', '{"format": 1}', '{"format": 2}', "[" * 9999],
)
def test_damage_of_any_shape_is_reported_as_damage(body):
    with pytest.raises(Damaged):
        Group.parse(body)


def test_a_damaged_group_stops_no_other_game_of_its_players(world, party):
    party.start("untimed")
    others = Party(world, party.people, "Others").start("untimed")
    damage(world, f"g{party.chat.id}", "head")
    assert "Others" in others.tell(others.judge, "/hand").text
    assert "Standings · Others" in others.tell(others.judge, "/score").text
    assert "no finished game" in others.tell(others.judge, "/stats").text
    assert "Round 1" in others.vote("A", "A", "B").text
    assert "try again later" in party.say(party.host, "/score").text
    assert any(f"g{party.chat.id} head" in line for line in world.errors.logged)
    assert world.store.get(f"g{party.chat.id}", "head").body == JUNK


def test_a_damaged_group_does_not_answer_other_bots_commands(world, party):
    damage(world, f"g{party.chat.id}", "head")
    before = party.chat.last
    party.chat.promote_bot()
    assert party.say(party.host, "/weather") is party.say(party.host, "/score@OtherBot") is before


def test_a_damaged_person_holds_up_nobody_else(world, party):
    party.open("3")
    damage(world, f"p{party.people[2].id}", "head")
    party.tap(party.host, "Start")
    party.tap(party.host, "Rematch", party.play_to_the_end())
    assert len(party.game.seats) == 3


@pytest.mark.parametrize(
    ("key", "replaced"), [("stats", False), ("tastes", False), ("seen", True), ("ledger", True)]
)
def test_a_game_is_played_to_its_end_beside_a_damaged_record(world, key, replaced):
    party = Party(world, 3)
    party.start("3").play_to_the_end()
    damage(world, f"g{party.chat.id}", key)
    party.open("3").tap(party.host, "Add stand-in")
    party.tap(party.host, "Start")
    assert " wins!" in party.play_to_the_end().text
    assert (world.store.get(f"g{party.chat.id}", key).body != JUNK) == replaced
    assert world.errors.logged


def test_a_game_goes_on_without_a_damaged_round_or_its_questions(world, party):
    party.start("5").vote("A", "A", "B")
    party.say(party.play_until("v").pickers[0], "/ask Why?")
    damage(world, f"g{party.chat.id}", "game#")
    assert " wins!" in party.play_to_the_end().text


def test_a_damaged_list_of_admins_is_fetched_again(world, party):
    party.say(party.admin, "/settings")
    damage(world, f"g{party.chat.id}", "admins")
    before = party.chat.last
    assert "defaults" in (after := party.say(party.admin, "/settings")).text
    assert after is not before
