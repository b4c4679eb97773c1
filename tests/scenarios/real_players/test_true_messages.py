"""What the bot says is true when it is read."""

import re

import pytest

from handlers.updates.routes import COMMANDS
from tests.support.party import NAMES, Party, counts_down_to


def showing(chat, text):
    return [message for message in chat.bot_messages if text in message.text]


def seconds_left(party):
    return party.game.round.wait.deadline - party.world.time


def test_after_a_resume_the_turn_has_the_time_that_it_shows(world, party):
    party.start()
    world.wait(75)
    party.say(party.host, "/pause")
    assert "⏳" not in party.turn(party.judge).text
    party.host.say(party.chat, "/resume")
    world.settle()
    assert counts_down_to(party.turn(party.judge)) == party.game.round.wait.deadline
    assert seconds_left(party) == pytest.approx(90, abs=1)


def test_a_turn_that_is_sent_again_shows_the_time_that_is_left(world, party):
    party.start()
    world.wait(seconds_left(party) - 20)
    began = world.time
    assert counts_down_to(party.tell(party.judge, "/hand")) == pytest.approx(began + 20)


def test_there_is_one_pause_notice_and_it_goes_when_play_resumes(party):
    party.start().say(party.host, "/pause")
    party.say(party.host, "/pause")
    [notice] = [message for message in showing(party.chat, "Paused") if message is not party.board]
    party.tap(party.people[2], "Resume", notice)
    assert showing(party.chat, "Paused") == []
    assert not any("Resume" in message.labels for message in party.chat.bot_messages)


def test_an_admin_with_no_seat_can_resume_what_they_paused(party):
    party.start().chat.add(admin := party.newcomer("Zed"))
    party.chat.promote(admin)
    party.say(admin, "/pause")
    party.tap(admin, "Resume")
    assert not party.game.paused_at


def test_a_judge_who_timed_out_is_told_that_chance_played(world, party):
    turn = party.start().turn(party.judge)
    world.wait(90)
    assert "chance played for you" in turn.text
    assert showing(party.judge.chat, "You played") == showing(party.judge.chat, "running out") == []


def test_a_leavers_ballot_says_that_they_have_no_vote(world):
    party = Party(world, 5).start().play_until("v")
    ballot = party.turn(leaver := party.pickers[0])
    party.play(leaver, "A")
    party.say(leaver, "/leave")
    assert "you have no vote" in ballot.text
    assert not ballot.buttons


def test_a_judge_who_left_cannot_be_asked(world):
    party = Party(world, 5).start().play_until("v")
    party.say(party.judge, "/leave")
    assert "Ask the judge" not in party.turn(voter := party.pickers[0]).labels
    assert "The judge" in party.tell(voter, "/ask Why?").text
    assert party.questions == []


def test_the_call_for_more_players_goes_when_there_are_enough(party):
    party.say(party.host, "/newgame")
    party.tap(party.host, "Start")
    assert showing(party.chat, "at least 3 players")
    for person in party.people[2:]:
        party.tap(person, "Join")
    assert showing(party.chat, "at least 3 players") == []


def test_nobody_is_said_to_be_in_or_out_once_that_is_no_longer_so(world, party):
    party.open().chat.add(stranger := world.telegram.person("Zed"))
    link = party.tap(stranger, "Join").url
    assert "Everyone in?" not in party.lobby.text
    party.tap(party.host, "Start")
    assert showing(party.chat, "Start without them?")
    stranger.follow(link)
    party.look()
    assert showing(party.chat, "Start without them?") == []
    assert "Everyone in?" in party.lobby.text


@pytest.mark.parametrize("phase", "ahbv")
def test_an_ended_game_waits_for_nobody(party, phase):
    party.start().play_until(phase).say(party.host, "/newgame")
    party.say(party.host, "/endgame")
    assert showing(party.chat, "Waiting for") == []
    assert not any(party.turn(person) for person in party.people)


def test_a_question_about_a_vote_goes_with_that_vote(party):
    voter = party.start().play_until("v").pickers[0]
    offers = [party.tell(voter, f"Chatter {number}") for number in range(5)]
    assert [offer.deleted for offer in offers] == [True, True, False, False, False]
    for question in "First?", "Second?":
        party.say(voter, f"/ask {question}")
    offers += [party.tell(party.judge, "Hmm"), party.say(party.judge, "Well", reply_to=party.board)]
    assert all("Cancel" in offer.labels for offer in offers)
    party.vote("A", "A", "B")
    assert all(offer.deleted for offer in offers)


def test_the_lobbys_settings_go_at_the_start_and_the_groups_stay(party):
    defaults = party.say(party.admin, "/settings")
    panel = party.open().say(party.host, "/settings")
    party.tap(party.host, "Start")
    assert (panel.deleted, defaults.deleted) == (True, False)


def test_menus_and_their_questions_last_until_the_game_ends_and_what_was_done_stays(party):
    party.start().chat.add(watcher := party.newcomer("Zed"))
    menus = [party.private_menu(person) for person in [*party.people, watcher]]
    party.tap(party.people[2], "Leave", menus[2])
    party.tap(party.host, "End game", menus[1])
    menus.append(party.say(party.host, "/kick"))
    party.vote("A", "A", "B")
    assert not any(menu.deleted for menu in menus)
    party.tap(party.host, "Yes, end it", ended := menus.pop(1))
    assert all(menu.deleted for menu in menus)
    assert "You ended the game" in ended.text
    assert not ended.deleted


def test_with_no_person_left_a_stand_in_is_not_offered(world):
    party = Party(world, 1)
    party.say(party.host, "/newgame")
    party.double_tap(party.host, "Add stand-in")
    party.tap(party.host, "Start")
    party.say(party.host, "/leave")
    assert "Add stand-in" not in party.board.labels
    party.say(party.host, "/resume")
    party.tap(party.host, "Join")
    assert showing(party.chat, "needs") == []


def test_a_message_that_is_too_old_to_delete_says_that_it_is_out_of_date(world, party):
    turn = party.start("untimed").turn(party.judge)
    world.wait(49 * 3600)
    assert (turn.text, turn.buttons) == ("⌛ This message is out of date.", [])


def test_a_lobby_that_everyone_left_does_not_keep_asking_who_is_in(world, party):
    party.say(party.host, "/newgame")
    party.tap(party.host, "Leave")
    party.say(party.admin, "/newgame")
    assert len(showing(party.chat, "Who's in?")) == 1
    party.tap(party.admin, "Leave")
    world.wait(49 * 3600)
    assert showing(party.chat, "Who's in?") == []


def test_no_half_of_a_split_board_is_left_behind(world):
    party = Party(world, 16)
    party.tap(party.admin, "Add 300 cards", party.send_deck(*(f"Go {n} " + "🚌" * 100 for n in range(300))))
    party.start("custom two-for-one").play_until("b").say(party.host, "/skip")
    assert "Round 1" not in party.board.text, "it takes two messages"
    party.vote(*"AB" * 8)
    assert showing(party.chat, "Candidates") == showing(party.chat, "Waiting for votes") == []


def test_an_away_player_who_loses_their_seat_is_told(world):
    party = Party(world, 16).start()
    (away := party.pickers[-1]).block_bot()
    party.look()
    away.unblock_bot()
    party.look()
    assert showing(away.chat, "You are away")
    party.chat.add(newcomer := party.newcomer(NAMES[16]))
    party.tap(newcomer, "Join")
    assert "a newcomer took your seat" in away.chat.last.text
    assert showing(away.chat, "You are away") == []


def test_a_kicked_host_and_the_new_one_are_both_told(party):
    party.start().say(party.admin, "/kick", reply_to=party.host.say(party.chat, "Hello"))
    assert showing(party.host.chat, "you were removed")
    assert showing((heir := party.person(party.game.host)).chat, "you are now the host")
    assert showing(party.chat, f"{heir.name} is now the host")


def test_a_host_who_is_left_behind_at_the_start_is_told_in_the_group(world, party):
    party.chat.add(opener := world.telegram.person("Zed"))
    party.say(opener, "/newgame")
    for person in party.people:
        party.tap(person, "Join")
    party.tap(party.admin, "Start")
    party.tap(party.admin, "Start anyway")
    assert party.chat.find("Zed has no seat yet").marked("text_mention")[0] == "Zed"
    assert showing(party.person(party.game.host).chat, "you are now the host")


def test_someone_who_presses_start_after_the_game_ended_is_told(world, party):
    party.open().chat.add(late := world.telegram.person("Zed"))
    link = party.tap(late, "Join").url
    party.say(party.host, "/endgame")
    late.follow(link)
    party.look()
    assert "that game ended before you pressed START" in late.chat.last.text


def test_someone_who_presses_start_after_many_others_asked_to_join_is_seated(world, party):
    party.open()
    for stranger in (strangers := [world.telegram.person(f"Guest {number}") for number in range(30)]):
        party.chat.add(stranger)
        party.tap(stranger, "Join")
    assert "You're in" in party.tell(strangers[0], "/start join").text


def test_a_leaver_is_marked_and_last_wherever_there_are_standings(world):
    party = Party(world, 5).start().play_until("v")
    party.say(leaver := party.pickers[0], "/leave")
    reveal = party.vote("A", "A", "B")
    assert re.search(rf"🏁.* · {leaver.name} \(left\)\s\d\n", reveal.text.replace("\u00a0", " "))
    assert f"{leaver.name} (left)" in party.say(party.admin, "/score").text.splitlines()[-1]


def test_a_question_is_a_sign_of_life(world):
    party = Party(world, 5).start()
    order = [seat.id for seat in party.game.seats]
    curious = party.person(order[order.index(party.judge.id) - 1])  # They judge last.
    for number in 1, 2:
        while party.game.round.number == number:
            if others := [person for person in party.awaited if person is not curious]:
                party.play(others[0])
                continue
            if party.step.endswith("v"):
                party.tell(curious, "/ask Why?")
            world.wait(seconds_left(party) + 2)
    assert party.game.seat(curious.id).status == "active"


def test_stats_agree_with_the_reveal_when_stand_ins_voted(world):
    party = Party(world, 3).open()
    party.double_tap(party.host, "Add stand-in")
    party.tap(party.host, "Start")
    party.vote("A", "B", "A")
    counts = [len(party.game.last.voters(side)) for side in "AB"]
    party.say(party.host, "/endgame")
    closest = party.say(party.host, "/stats").text.partition("Closest dilemmas\n")[2].splitlines()[:2]
    assert sum(counts) == 4
    assert [line.rpartition(": ")[2].removesuffix("s") for line in closest] == [f"{n} vote" for n in counts]


def test_a_cut_leaderboard_says_so_and_counts_only_those_who_played(world):
    party = Party(world, 12).start()
    party.vote(*"AB" * 6)
    party.chat.add(late := party.newcomer("Zed"))
    party.tap(late, "Join")
    party.say(party.host, "/endgame")
    assert "and 2 more players" in party.say(party.host, "/stats").text
    assert "no finished game" in party.tell(late, "/stats").text


def test_help_lists_every_command_that_works_there(party):
    here = {"in_group": party.say(party.host, "/help"), "in_private": party.tell(party.host, "/help")}
    for place, listed in here.items():
        working = {name for name, route in COMMANDS.items() if getattr(route, place)}
        aliases = {"new", "start"}
        assert working - aliases <= {command[1:].partition("@")[0] for command in listed.tappable}


@pytest.mark.parametrize("label", ["Leave", "End game", "Kick"])
def test_a_question_from_the_menu_can_be_cancelled(party, label):
    menu = party.start().menu(party.host)
    before = party.game
    party.tap(party.host, label, menu)
    party.tap(party.host, "Cancel", menu)
    assert party.game == before
    assert "Cancel" not in menu.labels


def test_the_first_judge_is_told_that_it_is_their_birthdays_doing(party):
    party.tell(party.people[2], "/birthday 9 March")
    assert "your birthday" in party.start().turn(party.people[2]).text
