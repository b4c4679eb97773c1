"""Groups as they are: anonymous admins, upgrades, bystanders and other bots."""

import re
from dataclasses import replace

import pytest

from handlers.updates.routes import COMMANDS
from infra.simulator.world.groups import UPGRADE_ORDERS
from tests.support.party import Party


@pytest.fixture
def hidden(party):
    """An anonymous admin with no seat."""
    party.chat.add(admin := party.newcomer("Zed"))
    party.chat.make_anonymous(admin)
    return admin


def test_an_anonymous_admin_ends_a_game_with_no_tap(party, hidden):
    party.start().say(hidden, "/endgame")
    assert party.game.ending


def test_an_anonymous_admins_rights_do_not_pass_to_whoever_taps(party, hidden):
    preview = party.send_deck("Lick a bus", by=hidden)
    assert "Only an admin" in party.tap(party.people[2], "Add 1 card", preview).text
    assert party.own_cards == []
    party.tap(hidden, "Add 1 card", preview)
    party.say(hidden, "/deck add", reply_to=party.send_deck("Eat a hat", by=hidden))
    assert party.own_cards == ["Lick a bus", "Eat a hat"]


def test_a_channel_has_no_admins_rights(party):
    party.start().say(party.admin, "/endgame", disguise="channel")
    party.tap(party.people[2], "It's me")
    assert not party.game.ending


@pytest.mark.parametrize("order", UPGRADE_ORDERS)
@pytest.mark.parametrize("old_chat_says", ["deleted", "PEER_ID_INVALID"])
def test_a_game_follows_an_upgrade_with_no_welcome_or_refusal(world, party, order, old_chat_says):
    world.services = replace(world.services, allowed_chats=frozenset([party.chat.id]))
    party.start()
    before, judge = len(party.chat.history), party.judge
    party.chat.upgrade(order, hold=old_chat_says)
    party.play(judge)
    party.chat.release_upgrade()
    for update in world.telegram.take_updates():
        world.receive(update)
        world.wait(1)
    assert party.vote("A", "A", "B").chat_id == party.chat.id
    said = "\n".join(message.text for message in party.chat.history[before:])
    assert "Pick Your Poison" not in said
    assert "private" not in said


def test_a_supergroup_that_really_adds_the_bot_is_welcomed_at_once(world):
    assert "New game" in Party(world, supergroup=True).chat.last.labels


def test_a_rematch_does_not_seat_someone_who_was_removed_with_no_notice(party):
    party.start("3").play_to_the_end()
    party.chat.remove(gone := party.people[3], tell_bot=False, ban=True)
    party.tap(party.host, "Rematch")
    assert [seat.id for seat in party.game.seats if seat.id == gone.id] == []
    assert len(party.game.seats) == 3


def test_someone_known_to_be_removed_is_out_and_cannot_write_to_the_board(world):
    party = Party(world, 5).start().play_until("v")
    gone = next(picker for picker in party.pickers if picker is not party.admin)
    party.chat.remove(gone, ban=True)
    party.tell(gone, "/ask Buy my stuff")
    party.tell(gone, "/start join")
    assert party.questions == []
    assert not party.game.is_present(gone.id)


@pytest.mark.parametrize("label", ["Export", "New game"])
def test_a_bystander_who_keeps_tapping_gets_one_message_and_then_toasts(world, party, label):
    party.add_cards("Lick a bus")
    party.say(party.admin, "/deck")
    party.start("untimed").chat.add(bystander := world.telegram.person("Zed"))
    party.look()
    before = len(party.chat.history)
    taps = [party.tap(bystander, label) for _ in range(25)]
    assert len(party.chat.history) == before + 1
    assert all(tap.text for tap in taps[1:])


def test_beside_another_bot_a_copied_hint_still_works(world, party):
    hint = party.say(party.admin, "/deck").marked("code")[0]
    party.chat.add(other := world.telegram.other_bot())
    other.say(party.chat, "Hello")
    party.say(party.admin, hint)
    assert party.own_cards == ["Lick a bus"]


def test_with_bare_commands_undelivered_a_game_is_played_and_every_hint_has_the_bots_name(world, party):
    world.telegram.bare_commands = False
    party.tap(party.host, "New game")
    for person in party.people:
        party.tap(person, "Join")
    party.tap(party.host, "Start")
    party.play_until("v")
    for name in COMMANDS.keys() - {"endgame", "leave", "pause", "skip"}:
        party.say(party.host, f"/{name}@PoisonBot")
    party.play_to_the_end()
    for name in COMMANDS.keys() - {"newgame", "new"}:
        party.say(party.host, f"/{name}@PoisonBot")
    said = "\n".join(each.text for each in party.chat.history if each.from_bot)
    assert set(re.findall(r"(?<!\w)/[a-z]+(@PoisonBot)?", said)) == {"@PoisonBot"}
