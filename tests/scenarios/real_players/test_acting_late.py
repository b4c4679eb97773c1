"""A tap or command lands on something newer than its sender saw."""

import pytest

from tests.support.party import Party

CARDS = [f"Lick bus number {number}" for number in range(1, 7)]


def test_a_double_tap_on_skip_ends_one_phase(party):
    menu = party.start().menu(party.host)
    party.double_tap(party.host, "Skip", menu)
    assert party.step == "1h"
    party.tap(party.host, "Skip", menu)
    assert party.step == "1v"  # With no card handed in, there is no B to pick.


def test_a_double_tap_on_pause_does_not_resume(party):
    party.double_tap(party.host, "Pause", party.start().menu(party.host))
    assert party.game.paused_at


@pytest.mark.parametrize("label", ["Leave", "End game", "Kick"])
def test_a_double_tap_does_not_answer_the_question_that_it_opens(party, label):
    party.double_tap(party.host, label, menu := party.start().menu(party.host))
    assert "Cancel" in menu.labels
    assert [seat.present for seat in party.game.seats] == [True] * 4
    assert not party.game.ending


def test_a_double_tap_on_a_setting_changes_it_once(party):
    panel = party.page_with(party.host, "Super Judge", party.open().say(party.host, "/settings"))
    party.double_tap(party.host, "Super Judge", panel)
    assert party.game.options.rules == ("super-judge",)


def test_a_double_tap_on_a_month_picks_no_day(party):
    picker = party.tell(party.admin, "/birthday")
    party.double_tap(party.admin, picker.labels[4], picker)
    assert "Saved" not in picker.text
    assert "31" in picker.labels


def test_a_double_tap_does_not_hit_a_message_that_it_brings_up(world, party):
    party.double_tap(party.host, "New game")
    party.double_tap(party.host, "Settings")
    party.say(party.host, "/newgame")
    party.double_tap(party.host, "Start")
    assert (len(party.game.seats), party.game.options.rules) == (1, ())

    for person in [*party.people[2:], world.telegram.person("Zed")]:
        party.tap(person, "Join")
    party.say(party.host, "/newgame")
    party.double_tap(party.host, "Start")
    assert party.game.in_lobby

    party.tap(party.host, "Start anyway")
    party.say(party.host, "/endgame")
    party.double_tap(party.host, "Rematch")
    assert len(party.game.seats) == 3


@pytest.mark.parametrize(("late", "newer"), [("/pause", "/resume"), ("/resume", "/pause")])
def test_a_late_pause_or_resume_does_not_undo_a_newer_one(world, party, late, newer):
    party.start().say(party.host, late)
    party.host.say(party.chat, late)
    [held_up] = world.telegram.take_updates()
    world.wait(5)
    party.say(party.admin, newer)
    world.receive(held_up)
    assert bool(party.game.paused_at) == (newer == "/pause")


def test_a_pause_and_a_resume_in_one_backlog_both_count(world, party):
    party.start()
    for command in "/pause", "/resume":
        party.host.say(party.chat, command)
        world.time += 10
    party.look()
    assert not party.game.paused_at


def test_a_label_in_reply_to_an_earlier_round_plays_nothing(party):
    voter = party.start().play_until("v").pickers[-1]
    ballot = party.turn(voter)
    party.vote("A", "A", "B")
    party.play(party.judge)
    refusal = party.tell(voter, "3", reply_to=ballot)
    assert "earlier message" in refusal.text
    assert voter in party.awaited
    party.tell(voter, "3", reply_to=refusal)
    assert voter not in party.awaited


def test_an_old_take_back_leaves_the_same_card_from_someone_else(party):
    report = party.say(party.host, "/addcard Lick a bus")
    party.tap(party.admin, "Clear", party.say(party.admin, "/deck"))
    party.tap(party.admin, "Yes, clear it")
    party.say(party.people[2], "/addcard Lick a bus")
    assert "already gone" in party.tap(party.host, "Take back", report).text
    assert party.own_cards == ["Lick a bus"]


def test_two_who_type_skip_together_end_one_wait(world, party):
    party.start().say(party.admin, "/settings")  # The admins are now known, so neither has to wait.
    party.host.say(party.chat, "/skip")
    world.wait(0.5)
    assert "skipped nothing" in party.say(party.admin, "/skip").text
    assert party.step == "1h"


def test_a_skip_that_lands_just_after_the_judge_has_picked_does_not_end_the_vote(world, party):
    party.start().play_until("b")
    party.judge.tap(party.turn(party.judge), "1")
    world.wait(1)
    party.say(party.host, "/skip")
    assert party.step == "1v"


def test_three_skips_in_a_backlog_end_one_wait(world, party):
    party.start()
    for _ in range(3):
        party.host.say(party.chat, "/skip")
        world.time += 5
    for update in world.telegram.take_updates():
        world.receive(update)
        world.wait(5)
    assert party.step == "1h"


@pytest.mark.parametrize("command", ["/endgame", "/pause", "/leave", "/skip"])
def test_a_command_from_the_last_game_does_nothing_to_this_one(world, party, command):
    party.start().host.say(party.chat, command)
    [late] = world.telegram.take_updates()
    world.wait(5)
    party.say(party.host, "/endgame")
    before = party.start().game
    world.receive(late)
    party.look()
    assert party.game == before
    assert "sent before this game opened" in party.chat.last.text


@pytest.mark.parametrize("text", ["B", "/ask How long?"])
def test_what_was_typed_in_one_vote_is_not_used_in_the_next(world, party, text):
    party.start().play_until("v")
    next_judge = party.game.seats[(party.game.seats.index(party.game.seat(party.judge.id)) + 1) % 4].id
    voter = next(picker for picker in party.pickers if picker.id != next_judge)
    voter.tell_bot(text)
    [late] = world.telegram.take_updates()
    party.vote("A", "A", "B")
    party.play_until("v")
    world.receive(late)
    party.look()
    assert (party.vote_of(voter), party.questions) == (None, [])
    assert "moved on" in voter.chat.last.text


def test_a_double_tap_removes_one_card_which_is_named_and_can_be_put_back(party):
    party.add_cards(*CARDS)
    party.tap(party.admin, "Remove", browser := party.say(party.admin, "/deck"))
    first, _ = party.double_tap(party.admin, "3", browser)
    assert party.own_cards == CARDS[:2] + CARDS[3:]
    assert CARDS[2] in first.text
    assert f"Removed: {CARDS[2]}" in browser.text
    party.tap(party.admin, "Undo", browser)
    assert party.own_cards == CARDS


def test_a_double_tap_on_clear_or_remove_loses_no_card(party):
    party.add_cards(*CARDS)
    for label in "Clear", "Remove":
        party.double_tap(party.admin, label, party.say(party.admin, "/deck"))
    assert party.own_cards == CARDS


def test_the_lobbys_buttons_keep_their_places(party):
    party.say(party.host, "/newgame")
    party.double_tap(party.host, "Add stand-in")
    assert len(party.game.seats) == 3
    layouts = {tuple(tuple(b.label for b in row) for row in each.keyboard) for each in party.lobby.versions}
    assert len(layouts) == 1


def alone(world, words=""):
    party = Party(world, 1)
    party.say(party.host, f"/newgame {words}")
    for _ in range(3):
        party.tap(party.host, "Add stand-in")
    party.tap(party.host, "Start")
    return party


@pytest.mark.parametrize("words", ["", "two-for-one"])
def test_with_stand_ins_a_double_tap_never_plays_the_next_turn(world, words):
    party = alone(world, words)
    for _ in range(12):
        turn = party.turn(party.host)
        _, second = party.double_tap(party.host, next(filter(None, turn.labels)), turn)
        assert second is None or second.data.startswith("picked:")


def test_the_next_turn_comes_after_a_second_and_a_tap_at_once_counts(world):
    party = alone(world)
    turn, step = party.turn(party.host), party.step
    party.host.tap(turn, turn.labels[0])
    world.wait(1.2)
    assert party.step != step
    turn, step = party.turn(party.host), party.step
    party.host.tap(turn, turn.labels[0])
    world.settle()
    assert party.step != step


def test_a_vote_can_be_changed_at_once(world, party):
    voter = party.start().play_until("v").pickers[0]
    for side in "ABA":
        voter.tap(party.turn(voter), side)
        world.wait(0.2)
        assert party.vote_of(voter) == side


def test_a_confirmation_holds_only_for_the_deck_that_it_asked_about(party):
    party.add_cards(*CARDS[:3])
    party.tap(party.admin, "Clear", old := party.say(party.admin, "/deck"))
    party.tap(party.admin, "Replace the deck", preview := party.send_deck(*CARDS[3:]))
    assert "would lose 3 cards" in preview.text
    assert party.own_cards == CARDS[:3]
    party.tap(party.admin, "Yes, replace it", preview)
    assert "nothing was removed" in party.tap(party.admin, "Yes, clear it", old).text
    assert party.own_cards == CARDS[3:]


def test_replacing_asks_again_if_cards_were_added_meanwhile(party):
    party.add_cards(*CARDS[:2])
    party.tap(party.admin, "Replace the deck", preview := party.send_deck(*CARDS[3:]))
    party.add_cards(CARDS[2])
    party.tap(party.admin, "Yes, replace it", preview)
    assert "would lose 3 cards" in preview.text
    assert party.own_cards == CARDS[:3]


def test_an_admin_who_has_left_cannot_end_the_game_from_their_menu(party):
    party.start()
    party.chat.promote(admin := party.people[2])
    party.tap(admin, "End game", menu := party.menu(admin))
    party.chat.remove(admin)
    party.look()
    assert "Only the host or an admin" in party.tap(admin, "Yes, end it", menu).text
    assert not party.game.ending


def test_someone_who_was_just_made_an_admin_is_not_refused(party):
    assert "Only the host or an admin" in party.start().say(party.people[2], "/pause").text
    party.chat.promote(party.people[2])
    party.say(party.people[2], "/pause")
    assert party.game.paused_at
