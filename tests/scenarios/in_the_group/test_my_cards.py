"""Turns and menus as ephemeral messages, and the private chat that a tap opens when they cannot be."""

import pytest

from infra.simulator.api.faults import Fault
from tests.support.party import Party


def hands_in_public(party):
    held = {party.world.telegram.people[seat.id] for seat in party.game.seats}
    turns = [turn for person in held if (turn := party.turn(person))]
    cards = {
        line.partition(". ")[2] for turn in turns for line in turn.text.splitlines() if line[:1].isdigit()
    }
    assert cards
    posted = [version.text for message in party.chat.history for version in message.versions]
    return [card for card in cards if any(card in text for text in posted)]


def opens_the_turn_in_private(party, tap, person):
    before = party.turn(person)
    person.follow(tap.url)
    party.look()
    return person.chat.messages[-1] is party.turn(person) is not before


def test_a_turn_is_shown_to_its_player_alone_and_goes_once_it_is_played(party):
    judge = party.start().judge
    turn = party.my_cards(judge)
    assert turn.labels == party.turn(judge).labels
    assert (party.chat.ephemeral, hands_in_public(party)) == ([turn], [])

    assert party.tap(judge, "3", turn).text == "Got it."
    assert (party.step, turn.deleted) == ("1h", True)
    assert "You played" in judge.chat.last.text


def test_it_goes_when_the_turn_is_played_in_private_or_times_out(world, party):
    first, second, _ = party.start().play_until("h").pickers
    played, missed = party.my_cards(first), party.my_cards(second)
    party.play(first)
    assert (played.deleted, missed.deleted) == (True, False)
    world.wait(91)
    assert missed.deleted


def test_a_first_pick_shows_under_two_for_one(party):
    turn = party.my_cards(judge := party.start("two-for-one").judge)
    assert party.tap(judge, "2", turn).text == "Got it. Now the second."
    assert "Your first is" in turn.text
    party.tap(judge, "Top of deck", turn)
    assert party.step == "1h"


def test_a_list_too_long_to_edit_still_shows_the_first_pick_on_its_buttons(world):
    party = Party(world, 16).start("two-for-one").play_until("b")
    turn = party.my_cards(party.judge)
    party.tap(party.judge, "7", turn)
    assert ("7" in turn.labels, len(turn.text) > 1024) == (False, True)


def test_someone_with_no_turn_is_told_why(party):
    played, waiting, _ = party.start().play_until("h").pickers
    party.play(played)
    assert "You have played" in party.tap(played, "My cards").text
    assert "You pick B once" in party.tap(party.judge, "My cards").text
    assert "Tap Join" in party.tap(party.newcomer("Zed"), "My cards").text
    assert party.chat.ephemeral == []
    assert party.my_cards(waiting).labels[0] == "1"


@pytest.mark.parametrize("version", [(10, 0), (10, 2)])
def test_an_old_server_is_found_out_with_no_secret_and_not_tried_again(world, party, version):
    world.telegram.version = version
    first, second, _ = party.start().play_until("h").pickers
    before = party.chat.messages

    assert opens_the_turn_in_private(party, party.tap(first, "My cards"), first)
    assert (party.chat.messages, hands_in_public(party)) == (before, [])
    posted = len(party.chat.history)
    world.services.cache.clear()  # As for another courier.
    assert party.tap(second, "My cards").url
    assert len(party.chat.history) == posted


def test_a_hand_that_comes_back_public_is_deleted_before_anything_else_and_is_the_last(world, party):
    first, second, third = party.start().play_until("h").pickers
    party.my_cards(first)
    world.telegram.version, calls = (10, 2), len(world.telegram.calls)
    taps = [picker.tap(party.board, "My cards") for picker in (second, third)]
    party.look()

    made = [call.method for call in world.telegram.calls[calls:]]
    assert made == ["sendMessage", "deleteMessage", "answerCallbackQuery", "answerCallbackQuery"]
    assert all(tap.url for tap in taps)
    assert party.chat.last is party.board


@pytest.mark.parametrize(
    "fault",
    [
        Fault("400", description="BOT_NOT_ADMIN"),
        Fault("400", description="query is too old and response timeout expired"),
        Fault("400", description="chat not found"),
        Fault("429", retry_after=30),
        Fault("timeout"),
    ],
)
def test_a_refusal_opens_the_private_chat_and_harms_no_game(world, party, fault):
    judge = party.start().judge
    world.telegram.faults.add(fault, method="sendMessage", chat=party.chat.id)
    assert opens_the_turn_in_private(party, party.tap(judge, "My cards"), judge)
    assert party.step == "1a"


def test_a_tap_that_the_courier_reaches_too_late_for_a_message_opens_the_private_chat(world, party):
    tap = party.start().judge.tap(party.board, "My cards")
    world.take_updates()
    world.time += 12
    world.settle()
    assert (bool(tap.url), party.chat.ephemeral) == (True, [])


def test_a_repeated_update_leaves_the_answer_to_the_courier(world, party):
    tap = party.start().judge.tap(party.board, "My cards")
    world.take_updates()
    world.receive(tap.update)
    assert not tap.answered
    world.settle()
    assert (tap.answered, len(party.chat.ephemeral)) == (True, 1)


def test_one_that_is_lost_or_vanishes_is_mended_by_tapping_again(world, party):
    first, second, _ = party.start().play_until("h").pickers
    party.my_cards(second)
    world.telegram.lose_ephemeral = iter([True, False, False]).__next__
    party.tap(first, "My cards")
    assert party.chat.ephemeral_for(first) == []
    assert party.my_cards(first).buttons

    second.restart_app()  # Its next message has the id of the one that vanished.
    assert not party.my_cards(second).deleted


def test_a_hand_waits_out_a_double_tap_for_one_second_and_no_more(make_world):
    party = Party(world := make_world(reaction_time=1)).start()
    world.time += 0.03
    tap = party.judge.tap(party.board, "My cards")
    world.take_updates()
    world.time += 0.02
    world.wait(3)
    assert party.chat.ephemeral[0].at - tap.at == pytest.approx(1.02)


def test_a_double_tap_shows_one_hand_and_plays_no_card(make_world):
    party = Party(make_world(reaction_time=1)).start()
    taps = [party.judge.tap(party.board, "My cards")]
    party.world.wait(0.3)
    assert party.chat.ephemeral == []
    taps.append(party.judge.tap(party.board, "My cards"))
    party.look()
    assert ([(tap.answered, tap.url) for tap in taps], len(party.chat.ephemeral)) == ([(True, "")] * 2, 1)


def test_hands_leave_the_boards_and_the_reveal_their_allowance(make_world):
    world = make_world(paced=True)
    party = Party(world, 16, breaks=True)
    party.say(party.host, "/newgame")
    for person in party.people:
        person.say(party.chat, "/join") if person is party.host else person.tap(party.lobby, "Join")
    world.wait(70)
    party.tap(party.host, "Start")
    party.play_until("h").world.wait(2)
    taps = []
    for picker in party.pickers:
        taps.append(picker.tap(party.board, "My cards"))
        world.wait(1)
    world.wait(8)
    assert all(tap.answered for tap in taps)
    assert 0 < sum(bool(tap.url) for tap in taps) < 5

    for _ in range(3):
        for person in party.awaited:
            party.play(person)
        world.wait(2)
        assert party.chat.messages[-1].text.startswith("🎭" if party.step is None else "☠️")
        assert party.step != "1v" or "A" in party.board.labels
    assert not [call for call in world.telegram.calls if call.status == 429 and call.chat == party.chat.id]


def test_everything_under_the_menu_stays_between_the_bot_and_the_tapper(party):
    guest = party.start().people[2]
    menu, before = party.menu(guest), party.chat.messages
    for label, shown in (("Score", "Standings"), ("Rules", "How to play"), ("Leave", "Leave the game")):
        party.tap(guest, label, menu)
        assert shown in menu.text
        party.tap(guest, menu.labels[-1], menu)
    assert (party.chat.messages, party.chat.ephemeral) == (before, [menu])

    party.say(party.host, "/endgame")
    assert menu.deleted


def test_my_turn_and_kick_work_from_it(party):
    menu = party.menu(judge := party.start().judge)
    party.tap(judge, "My turn", menu)
    assert "You are the judge" in menu.text

    menu, unwanted = party.menu(party.host), party.people[3]
    party.tap(party.host, "Kick", menu)
    party.tap(party.host, unwanted.name, menu)
    assert party.chat.find(f"{unwanted.name} was removed")


def test_an_admin_who_never_pressed_start_gets_the_menu_either_way(world, party):
    party.start().chat.add(admin := world.telegram.person("Zed"))
    party.chat.promote(admin)
    assert "End game" in party.menu(admin).labels
    assert "End game" in party.private_menu(admin).labels


def test_a_strangers_link_opens_no_menu(party):
    party.start()
    assert "not in this game" in party.tell(party.newcomer("Zed"), f"/start menu{party.chat.id}").text


@pytest.mark.parametrize(("pace", "rings"), [("fast", False), ("normal", False), ("relaxed", True)])
def test_after_a_turn_played_in_the_group_the_next_private_one_is_silent_at_a_live_pace(party, pace, rings):
    there, here, _ = party.start(pace).play_until("h").pickers
    party.tap(there, "1", party.my_cards(there))
    party.play_until("v")
    assert (party.turn(there).rings, party.turn(here).rings) == (rings, True)


def test_a_reminder_still_rings_and_so_does_the_turn_after_a_missed_one(world, party):
    there, *others = party.start().play_until("h").pickers
    party.tap(there, "1", party.my_cards(there))
    party.play_until("v")
    for picker in others:
        party.play(picker, "A")
    world.wait(81)
    assert there.chat.find("Time is running out").rings
    world.wait(40)
    while there not in party.awaited:
        party.play(party.awaited[0])
    assert party.turn(there).rings


def test_a_turn_rings_after_all_while_the_group_cannot_be_shown_its_board(world, party):
    there, other, _ = party.start().play_until("h").pickers
    party.tap(there, "1", party.my_cards(there))
    world.telegram.faults.add(Fault("429", retry_after=100), chat=party.chat.id)
    party.play(other)
    assert party.turn(party.play_until("v").pickers[0]).rings


def test_a_played_hand_stays_under_the_finger_until_a_double_tap_is_over(make_world):
    party = Party(make_world(reaction_time=1)).start().play_until("h")
    hand = party.my_cards(picker := party.pickers[0])
    picker.tap(hand, "1")
    party.world.wait(0.5)
    assert not hand.deleted
    party.look()
    assert hand.deleted
