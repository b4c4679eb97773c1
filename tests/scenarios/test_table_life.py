"""People wander off, come back and fall out, and the game goes on."""

import pytest

from tests.support.party import Party


@pytest.fixture
def five(world):
    return Party(world, 5)


@pytest.mark.parametrize("phase", "ahbv")
def test_when_the_only_player_awaited_leaves_the_round_goes_on_at_once(five, phase):
    five.start().play_until(phase)
    while len(five.awaited) > 1:
        five.play(five.awaited[0])
    leaver, before = five.awaited[0], five.step

    five.say(leaver, "/leave")

    assert leaver not in five.awaited
    assert five.step == {"1a": "1a", "1h": "1b", "1b": "1v", "1v": "2a"}[before]
    assert five.turn(leaver) is None
    assert all(map(five.turn, five.awaited))


@pytest.mark.parametrize("phase", "hv")
def test_a_judge_who_leaves_while_others_play_still_gets_the_rounds_points(five, phase):
    judge = five.start().play_until(phase).judge
    five.tell(judge, "/leave")
    five.vote("A", "A", "A", "A")
    assert five.scores()[f"{judge.name} (left)"] == -2


def test_leaving_and_rejoining_gets_rid_of_nothing(five):
    cheat = five.start().pickers[1]
    five.vote("A", "B ×2", "A", "A")
    while five.judge is not cheat:
        five.vote("A", "A", "A", "A")
    five.vote("A", "A", "A", "A")
    before = five.game.seat(cheat.id)

    five.say(cheat, "/leave")
    assert "from the next round" in five.tap(cheat, "Join").text
    five.vote("A", "A", "A")

    after = five.game.seat(cheat.id)
    assert (after.score, after.doubledown, after.hand) == (before.score, False, before.hand)
    assert cheat.id in [seat.id for seat in five.game.active()]


def test_two_silent_rounds_make_a_player_away_and_one_tap_brings_them_back(world, party):
    sleeper = party.start("50 fast").pickers[-1]
    while len(party.reveals) < 2:
        others = [person for person in party.awaited if person is not sleeper]
        party.play(others[0]) if others else world.wait(15)

    assert f"Away after two silent rounds: {sleeper.name}" in party.reveals[1].text
    assert f"Away: {sleeper.name}" in party.board.text
    notice = sleeper.chat.last
    party.tap(sleeper, "I'm back", notice)
    assert not notice.buttons
    party.vote("A", "B")
    assert sleeper in [party.judge, *party.pickers]


def test_a_table_of_sleepers_pauses_and_closes_by_itself(world, party):
    party.start("fast")
    world.wait(600)
    assert "Paused" in party.chat.last.text
    world.wait(48 * 3600)
    assert "Game closed" in party.chat.find(button="Rematch").text


@pytest.mark.parametrize("rescue", ["Join", "Add stand-in"])
def test_a_game_short_of_players_pauses_after_the_round_and_resumes_by_itself(world, rescue):
    party = Party(world, 3).start().play_until("v")
    leaver, stayer = party.pickers
    party.say(leaver, "/leave")
    party.play(stayer, "A")
    pause = party.chat.last
    assert "needs 3 players" in party.tap(stayer, "Resume", pause).text

    party.tap(party.newcomer("Zed") if rescue == "Join" else stayer, rescue, pause)

    assert party.game.round.number == 2
    assert pause.deleted


def test_the_host_hands_over_on_leaving(five):
    heir = five.person(five.start().game.seats[1].id)
    five.say(five.host, "/leave")
    assert five.chat.find(f"{heir.name} is now the host")
    assert five.game.host == heir.id


def test_pause_stops_the_clock_until_a_player_resumes(world, party):
    party.start("fast")
    world.wait(20)
    party.say(party.host, "/pause")
    world.wait(1000)
    assert party.step == "1a"
    assert "a player or an admin" in party.tap(party.newcomer("Zed"), "Resume", party.board).text

    party.tap(party.people[3], "Resume", party.board)
    assert "Resume" not in party.board.labels
    world.wait(29)
    assert party.step == "1a"
    world.wait(1)
    assert party.step == "1h"


@pytest.mark.parametrize("command", ["/skip", "/pause", "/kick", "/endgame"])
def test_an_ordinary_player_cannot_run_the_table(party, command):
    before = party.start().game
    assert "Only the host or an admin" in party.say(party.people[2], command).text
    assert party.game == before


def test_anyone_seated_can_skip_in_an_untimed_game_after_ten_minutes(world, party):
    party.start("untimed")
    world.wait(599)
    party.say(party.people[2], "/skip")
    assert party.step == "1a"
    world.wait(1)
    party.say(party.people[2], "/skip")
    assert party.step == "1h"


def test_a_skip_that_waited_for_the_admin_list_does_not_hit_the_next_phase(world, party):
    judge = party.start().judge
    party.admin.say(party.chat, "/skip")
    judge.tap(party.turn(judge), "1")
    world.settle()
    assert party.step == "1h"


def test_a_demoted_admin_loses_their_rights_within_five_minutes(world, party):
    deputy = party.people[2]
    party.chat.promote(deputy)
    party.start("untimed").say(deputy, "/skip")
    assert party.step == "1h"

    party.chat.demote(deputy)
    world.wait(300)
    assert "Only the host or an admin" in party.say(deputy, "/skip").text


@pytest.mark.parametrize("by", ["reply", "button"])
def test_someone_kicked_stays_out_of_that_game(five, by):
    pest = five.start().people[3]
    if by == "reply":
        five.say(five.host, "/kick", reply_to=pest.say(five.chat, "boo"))
    else:
        choices = five.say(five.host, "/kick")
        assert (
            "Only the host"
            in five.tap(pest, five.host.name if five.host.name in choices.labels else "Ana", choices).text
        )
        five.tap(five.host, pest.name, choices)

    assert five.chat.find(f"{pest.name} was removed")
    assert "You were removed" in five.tap(pest, "Join").text
    assert not five.game.is_present(pest.id)


both_menus = pytest.mark.parametrize("menu_of", [Party.menu, Party.private_menu])


@both_menus
def test_the_menu_offers_each_person_what_they_may_do(party, menu_of):
    guest = party.start().people[2]
    assert menu_of(party, guest).labels == ["Score", "Rules", "My turn", "Leave"]
    assert menu_of(party, party.admin).labels[4:] == [
        "Skip",
        "Pause",
        "Lock table",
        "Kick",
        "Stop written cards",
        "End game",
    ]

    menu = menu_of(party, party.host)
    skip = menu.button("Skip").data
    for _ in range(2):
        party.host.tap_data(menu, skip)
    party.world.settle()
    assert party.step == "1h"

    party.tap(party.host, "End game", menu)
    party.tap(party.host, "Yes, end it", menu)
    assert party.chat.find("The game was ended")


def test_leaving_the_group_leaves_the_game(five):
    leaver = five.start().pickers[0]
    five.chat.remove(leaver)
    five.world.settle()
    assert not five.game.is_present(leaver.id)


def test_a_kick_cannot_be_dodged_by_leaving_or_by_not_sitting_down(world, five):
    pest, lurker = five.start().people[3], world.telegram.person("Zed")
    five.tap(lurker, "Join")
    choices = five.say(five.host, "/kick")
    five.say(pest, "/leave")
    five.host.tap(choices, pest.name)
    five.host.tap(choices, "Zed")
    world.settle()

    assert all("You were removed" in five.tap(person, "Join").text for person in (pest, lurker))
    assert "you were removed" in pest.chat.last.text
    assert "Zed" not in five.board.text


def test_kick_as_a_reply_to_oneself_asks_who(five):
    own = five.start().host.say(five.chat, "Hmm")
    assert "Who should be removed" in five.say(five.host, "/kick", reply_to=own).text


def test_resuming_rings_the_phones_that_are_awaited(party):
    first = party.turn(party.start().judge)
    party.say(party.host, "/pause")
    party.tap(party.host, "Resume")
    assert party.turn(party.judge) is not first
    assert "was resumed" in party.chat.last.text


@both_menus
def test_a_stale_skip_on_the_menu_skips_nothing_and_brings_the_menu_up_to_date(party, menu_of):
    menu = menu_of(party.start(), party.host)
    party.play_until("h")

    assert "Tap Skip again" in party.tap(party.host, "Skip", menu).text
    assert party.step == "1h"
    party.tap(party.host, "Skip", menu)
    assert party.step == "1v"


def test_a_rematch_does_not_seat_someone_who_has_left_the_group(party):
    ending, leaver = party.start("3").play_to_the_end(), party.people[2]
    party.chat.remove(leaver)
    party.tap(party.host, "Rematch", ending)
    assert len(party.game.seats) == 3
    assert not party.game.seat(leaver.id)


def test_when_the_allowance_runs_out_no_finished_board_is_left_waiting(make_world):
    world = make_world(paced=True)
    party = Party(world, 3)
    party.say(party.host, "/newgame 50 untimed")
    world.wait(5)
    party.say(party.admin, "/join")
    party.say(party.people[2], "/join")
    party.say(party.host, "/startgame")
    while party.game.rounds_played < 12:
        world.wait(1)
        for person in party.awaited:
            if party.turn(person):
                party.play(person)
    world.wait(300)

    assert [message for message in party.chat.bot_messages if "Waiting for" in message.text] == [party.board]


@pytest.mark.parametrize("hours", [0.1, 5])
def test_a_deadline_waits_for_a_turn_that_the_courier_has_yet_to_send(world, party, hours):
    party.start().judge.tap(party.turn(party.judge), "1")
    world.take_updates()
    world.time += hours * 3600
    party.admin.say(party.chat, "/score")
    world.take_updates()
    assert (party.step, party.game.round.timed_out) == ("1h", [])

    world.time += 60
    world.wait(89)
    assert all(party.turn(picker) for picker in party.pickers)
    assert party.step == "1h"
    world.wait(1)
    assert party.step == "1v"


def test_a_game_ends_well_after_many_have_come_played_and_gone(world):
    party = Party(world, 15).start("3")
    for number in range(8):
        party.tap(visitor := party.newcomer(f"Visitor {number}"), "Join")
        party.say(visitor, "/leave")
    assert len(party.game.seats) <= 16 + 4
    assert [seat.id for seat in party.game.seats[:15]] == [
        seat.id for seat in party.game.seats if seat.present
    ]
    assert " wins!" in party.play_to_the_end().text


def test_a_deadline_waits_for_the_turn_of_someone_who_joined_the_phase(world, party):
    party.start().play_until("h")
    (late := party.newcomer("Zed")).say(party.chat, "/join")
    world.take_updates()
    world.time += 100
    party.admin.say(party.chat, "/score")
    world.take_updates()
    assert (party.step, late in party.awaited) == ("1h", True)


def test_whoever_is_removed_from_a_lobby_is_told_however_many_have_come_and_gone(party):
    party.open()
    for number in range(6):
        party.tap(visitor := party.newcomer(f"Visitor {number}"), "Join", party.lobby)
        party.tap(visitor, "Leave", party.lobby)
    cleo = party.people[2]
    party.say(party.host, "/kick", reply_to=cleo.say(party.chat, "hello"))
    assert "you were removed" in cleo.chat.last.text
