import pytest

from tests.support.party import Party


def test_someone_who_never_opened_the_private_chat_holds_no_seat_until_it_works(world, party):
    dara = world.telegram.person("Zed")
    party.say(party.host, "/newgame")

    tap = party.tap(dara, "Join")
    assert tap.url.startswith("https://t.me/PoisonBot?start=")
    assert "Zed: tap Join" in party.lobby.text
    assert not party.game.seat(dara.id)

    assert "You're in" in party.tell(dara, "/start").text
    assert "• Zed" in party.lobby.text
    assert "tap Join, then START" not in party.lobby.text


def test_a_start_link_alone_seats_nobody(world, party):
    party.say(party.host, "/newgame")
    link = party.tap(world.telegram.person("Zed"), "Join").url
    stranger = world.telegram.person("Stranger")

    stranger.follow(link)
    world.settle()

    assert stranger.chat.last.labels == ["Play now", "Add me to a group"]
    assert not party.game.seat(stranger.id)


def test_a_typed_newgame_or_join_waits_for_start_too(world, party):
    host, guest = world.telegram.person("Yan"), world.telegram.person("Zed")
    party.say(host, "/NewGame@poisonbot")
    assert "Zed: tap Join" in party.say(guest, "/join").text
    assert not party.game.seats

    party.tell(guest, "/start")
    party.tell(host, "/start")
    assert "• Zed\n• Yan (host)" in party.lobby.text


def test_start_asks_once_before_leaving_someone_behind_who_can_still_come_in(world, party):
    zed = world.telegram.person("Zed")
    party.open().tap(zed, "Join")

    party.tap(party.host, "Start")
    assert "Zed. Start without them?" in party.chat.last.text
    assert party.game.in_lobby

    party.tap(party.host, "Start anyway")
    party.tell(zed, "/start")
    assert zed in party.pickers


def test_only_a_seated_player_starts(party):
    party.open().tap(party.admin, "Leave")
    assert "not in this game" in party.tap(party.admin, "Start").text
    assert party.game.in_lobby


def test_the_seventeenth_is_told_that_the_table_is_full(world):
    party = Party(world, 16).open()
    assert party.tap(party.newcomer("Zed"), "Join").text.startswith("The table is full: it seats 16.")


def test_the_words_of_newgame_come_in_any_order_and_hold_for_one_game(party):
    party.say(party.host, "/new Super-Judge family, 10 FAST")
    for shown in ("First to 10", "Fast: 30 s a card, 45 s to vote", "Family (all ages)", "Super Judge"):
        assert shown in party.lobby.text

    party.say(party.host, "/endgame")
    party.say(party.host, "/newgame")
    assert "First to 15" in party.lobby.text
    assert "Classic + Friends (ages 17+)" in party.lobby.text


@pytest.mark.parametrize(
    ("words", "told"),
    [("2", "from 3 to 50"), ("51", "from 3 to 50"), ("<b>quick", "odds-for-even"), ("²", "untimed")],
)
def test_a_bad_word_opens_nothing_and_says_what_is_known(party, words, told):
    assert told in party.say(party.host, f"/newgame {words}").text
    assert party.game is None


def test_newgame_during_a_game_shows_its_board_again(party):
    first, game = party.start().board, party.game.id
    again = party.say(party.admin, "/newgame")
    party.world.settle()

    assert (again.text, party.game.id) == (first.text, game)
    assert again.buttons
    assert first.deleted


def test_the_most_recent_birthday_judges_first(party):
    for person, month, day in [(party.people[0], "March", "11"), (party.people[3], "February", "29")]:
        picker = party.tell(person, "/birthday")
        party.tap(person, month, picker)
        party.tap(person, day, picker)
        assert picker.text == f"🎂 Saved: {day} {month}."

    assert party.start().judge is party.people[3]


def test_a_host_who_goes_on_holiday_blocks_nobody(world, party):
    guest = party.people[2]
    party.open()
    assert "Only the host or an admin" in party.say(guest, "/endgame").text
    world.wait(3600)
    assert "lobby was closed" in party.say(guest, "/endgame").text

    party.open().tap(guest, "Start")
    assert party.step == "1a"


def test_an_untouched_lobby_closes_after_48_hours_and_its_timers_stop(world, party):
    lobby = party.open().lobby
    world.wait(48 * 3600 - 1)
    assert lobby.buttons

    world.wait(1)
    assert "Nobody touched it for 48 hours" in party.chat.last.text
    assert not lobby.buttons
    assert not world.queue.timers


def test_one_person_and_two_stand_ins_play_a_whole_game(world):
    party = Party(world, 1).open("5 two-for-one odds-for-even drink-up")
    party.tap(party.host, "Start")
    offer = party.chat.last
    for message in (offer, offer, party.lobby):
        party.tap(party.host, "Add stand-in", message)
    party.tap(party.host, "Remove stand-in")
    assert "• Hemlock 🤖\n• Arsenic 🤖\n\n" in party.lobby.text

    party.tap(party.host, "Start")

    assert " wins!" in party.play_to_the_end().text
    assert not [
        line for reveal in party.reveals for line in reveal.text.splitlines() if "🥤" in line and "🤖" in line
    ]


def test_rematch_opens_a_lobby_with_the_same_people_and_options(party):
    party.open("3 fast lucky-draw").tap(party.host, "Add stand-in")
    party.tap(party.host, "Start")
    ending, before = party.play_to_the_end(), party.game

    party.tap(party.admin, "Rematch", ending)
    party.tap(party.host, "Rematch", ending)

    after = party.game
    assert after.in_lobby
    assert (after.options, after.host) == (before.options, party.admin.id)
    assert [(seat.id, seat.score) for seat in after.seats] == [(seat.id, 0) for seat in before.seats]


def test_a_group_that_is_not_allowed_gets_one_refusal_with_its_id(make_world):
    party = Party(make_world(allowed_chats=[-1]))
    party.say(party.host, "/newgame")
    party.say(party.host, "/help")

    [refusal] = party.chat.bot_messages
    assert str(party.chat.id) in refusal.text
    assert party.game is None
