"""What keeps the bot welcome in a group: little noise, limits, and calls to the next game."""

import pytest

from tests.support.evening import Evening, calls_between_reveals
from tests.support.party import Party


def invitations(person):
    return [message for message in person.chat.history if "lobby has opened" in message.text]


@pytest.mark.parametrize("in_the_group", [6, 0])
def test_eleven_rounds_at_a_human_speed_need_no_chat_switch_and_leave_little_noise(make_world, in_the_group):
    world = make_world(paced=True, reaction_time=1)
    party = Party(world, 6, breaks=True).start("50")
    evening = Evening(party, party.people[:in_the_group]).play(rounds=10)
    party.give_a_lead(party.host, 60)
    evening.play(rounds=11)
    world.wait(120)

    assert (len(party.reveals), party.game.winner) == (11, party.host.id)
    assert evening.switches.total() == 0
    assert len(party.chat.bot_messages) <= 15
    assert max(map(evening.sounds, party.people)) <= (5 if in_the_group else 26)
    assert max(calls_between_reveals(world.telegram)) <= 5 * 6 + 16
    assert not [call for call in world.telegram.calls if call.status != 200]


def test_only_the_lobby_and_the_winner_make_a_sound(party):
    party.open("3")
    party.say(party.admin, "/newgame"), party.say(party.admin, "/rules")
    party.tap(party.host, "Start")
    ending = party.play_to_the_end()
    [lobby, winner] = [message for message in party.chat.history if message.rings]
    assert ("Who's in?" in lobby.versions[0].text, winner) == (True, ending)


def test_an_admin_can_keep_opening_games_to_admins(party):
    ending = party.start("3").play_to_the_end()
    party.set(party.admin, "Only admins open games")
    assert "Only an admin can open" in party.say(party.host, "/newgame").text
    for label in ("New game", "Rematch"):
        assert "Only an admin can open" in party.tap(party.host, label).text
    assert party.game.ending

    party.chat.remove(gone := party.people[3], tell_bot=False)
    party.world.wait(600)  # So that the admins have to be fetched, as well as the members.
    party.tap(party.admin, "Rematch", ending)
    assert (party.game.in_lobby, party.game.is_present(gone.id)) == (True, False)
    assert party.say(party.host, "/newgame") is party.lobby


def test_the_host_can_lock_the_table(party):
    menu, zed = party.start().menu(party.host), party.newcomer("Zed")
    party.tap(party.host, "Lock table", menu)
    assert "locked" in party.board.text
    assert "locked" in party.tap(zed, "Join").text

    forged = party.people[2].tap_data(party.board, menu.button("Unlock table").data)
    party.look()
    assert "Only the host or an admin" in forged.text
    party.tap(party.admin, "Unlock table", party.menu(party.admin))
    assert "Zed is in" in party.tap(zed, "Join").text


def test_nextgame_gives_one_private_message_with_the_way_to_the_lobby(world):
    party = Party(world, supergroup=True).start()
    party.chat.add(zed := party.newcomer("Zed"))
    for _ in range(2):
        assert "Zed, I will message you" in party.say(zed, "/nextgame").text
    party.say(party.host, "/endgame")
    assert invitations(zed) == []

    lobby = party.open().lobby
    party.tap(zed, "Join")
    party.tap(party.host, "Start")
    party.say(party.host, "/endgame")
    party.open()
    [invitation] = invitations(zed)
    assert (invitation.rings, invitation.deleted) == (True, False)
    assert invitation.button("Back to the group").url.endswith(f"/{lobby.id}")


@pytest.mark.parametrize("presses_start", [True, False])
def test_nextgame_asks_a_stranger_to_press_start(world, party, presses_start):
    party.chat.add(zed := world.telegram.person("Zed"))
    link = party.say(zed, "/nextgame").button("Open the private chat").url
    if presses_start:
        zed.follow(link)
    party.open()
    assert len(invitations(zed)) == presses_start
    assert len([call for call in world.telegram.calls if call.status != 200]) == (not presses_start)

    zed.follow(link)
    party.say(party.host, "/endgame")
    party.open()
    assert len(invitations(zed)) == 1


@pytest.mark.parametrize("how", ["leaves the group", "is forgotten"])
def test_nextgame_lets_go_of_someone_who(party, how):
    party.chat.add(zed := party.newcomer("Zed"))
    party.say(zed, "/nextgame")
    if how == "is forgotten":
        party.tap(zed, "Yes, forget me", party.tell(zed, "/forgetme"))
    else:
        party.chat.remove(zed)
    party.open()
    assert invitations(zed) == []


def test_a_rematch_calls_every_player_but_the_one_who_tapped_it(world):
    party = Party(world, 8).start("3")
    party.tap(party.host, "Rematch", party.play_to_the_end())
    others = [person for person in party.people if person is not party.host]
    assert party.lobby.notified == tuple(person.id for person in others[:5])
    calls = [person.chat.last for person in others]
    assert all(call.rings and "You have a seat" in call.text for call in calls)
    assert "You have a seat" not in party.host.chat.last.text

    party.tap(others[0], "Leave")
    assert [call.deleted for call in calls[:2]] == [True, False]
    party.tap(party.host, "Start")
    assert all(call.deleted for call in calls)


@pytest.mark.parametrize(
    ("words", "length"),
    [
        ("", "about 20 min"),
        ("5 fast", "about 5 min"),
        ("slow", "about 11 days"),
        ("untimed", "about 13 rounds"),
    ],
)
def test_the_lobby_says_about_how_long_the_game_will_take(world, words, length):
    assert length in Party(world, 1, breaks=True).open(words).lobby.text


def test_what_was_said_of_the_settings_a_skip_or_a_pause_does_not_outlast_the_round(party):
    party.open().set(party.host, "Done")
    party.tap(party.host, "Start")
    for command in ("/skip", "/pause", "/resume"):
        party.say(party.host, command)
    reveal = party.vote("A", "A", "B")
    assert party.chat.bot_messages[2:] == [reveal, party.board]
