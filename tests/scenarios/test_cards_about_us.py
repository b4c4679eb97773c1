"""Cards that name a player, cards written in a round, a new hand, and a group's own cards by default."""

import re

import pytest

from tests.support.party import Party

CARD = "Lick every bus in town"


def write(party, person, card=CARD):
    """Gives the confirmation."""
    party.play(person, "Write my own")
    return party.tell(person, card)


def hand_in_written(party, person, card=CARD):
    return party.tap(person, "Hand it in", write(party, person, card))


def pick_as_b(party, card=CARD):
    turn = party.turn(party.play_until("b").judge)
    party.play(party.judge, re.search(rf"(\d+)\. {re.escape(card)}", turn.text)[1])


def seen_by_others(party, person):
    chats = [party.chat, *(other.chat for other in party.people if other is not person)]
    return [version for chat in chats for message in chat.history for version in message.versions]


def cards_of(turn):
    return re.findall(r"^\d\. (.*)", turn.text, re.M)


def test_a_friends_card_shows_a_name_as_text_until_its_owner_is_forgotten(world):
    party = Party(world, ["<b>Al</b>", "free.example", "Cleo"]).start("friends")
    turn = party.turn(judge := party.judge)
    assert all(any(person.name in card for person in party.people) for card in cards_of(turn))
    assert ("{player}" in turn.text, turn.tappable) == (False, [])

    named = next(
        person for person in party.people if person is not judge and person.name in "".join(cards_of(turn))
    )
    party.tap(named, "Yes, forget me", party.tell(named, "/forgetme"))
    assert (named.name in turn.text, "Player" in turn.text) == (False, True)


def test_stats_keep_a_friends_card_without_the_name(party):
    party.start("friends").vote("A", "A", "B")
    party.say(party.host, "/endgame")
    dilemmas = party.say(party.host, "/stats").text.partition("Closest dilemmas")[2]
    assert dilemmas.count("a friend") >= 2
    assert not [person for person in party.people if person.name in dilemmas]


def test_a_written_card_is_confirmed_tells_nobody_and_joins_the_deck_if_it_becomes_b(party):
    writer = party.start().play_until("h").pickers[0]
    before, hand = seen_by_others(party, writer), party.game.seat(writer.id).hand
    confirmation = write(party, writer, "Lick a tram")
    corrected = party.tell(writer, CARD)
    assert (seen_by_others(party, writer), writer in party.awaited) == (before, True)

    assert confirmation.deleted
    assert "changed or dropped" in party.tap(writer, "Hand it in", confirmation).text
    party.tap(writer, "Hand it in", corrected)
    assert (writer in party.awaited, party.game.seat(writer.id).hand) == (False, hand)
    assert "final" in party.tap(writer, "Hand it in", confirmation).text
    pick_as_b(party)
    assert not [
        each for each in seen_by_others(party, writer) if re.search("Lick a tram|written|wrote", each.text)
    ]
    assert party.own_cards == []
    assert f"B was written by {writer.name}" in party.vote("A", "A", "B").text
    assert party.own_cards == [CARD]


def test_one_that_is_not_chosen_is_not_kept_and_its_writer_has_had_their_one(party):
    party.start().play_until("h")
    writer = party.person(party.game.following(party.judge.id)[1].id)  # Not the next judge.
    hand_in_written(party, writer)
    turn = party.turn(party.play_until("b").judge)
    party.play(
        party.judge,
        next(line[0] for line in turn.text.splitlines() if line[:1].isdigit() and CARD not in line),
    )
    party.vote("A", "A", "B")
    assert party.own_cards == []
    assert "Write my own" not in party.play_until("h").turn(writer).labels
    assert "already written" in party.tell(writer, "/write Lick a tram").text


@pytest.mark.parametrize(
    ("text", "why"),
    [("x" * 121, "over 120"), ("\u2800", "nothing to read"), ("lick A  BUS", "already in the deck")],
)
def test_it_is_checked_like_any_own_card_and_the_prompt_stands(party, text, why):
    party.add_cards("Lick a bus")
    writer = party.start().play_until("h").pickers[0]
    assert why in write(party, writer, text).text
    assert "Hand it in" in party.tell(writer, CARD).labels


def test_it_is_shown_as_text_and_may_name_a_player(party):
    writer = party.start().play_until("h").pickers[0]
    hand_in_written(party, writer, "Send {player} to <i>spam.example</i> {0}")
    board = party.play_until("b").board
    assert re.search(r"Send (Ana|Ben|Cleo|Dara) to <i>spam.example</i> \{0\}", board.text)
    assert board.tappable == []


def test_from_the_group_the_writing_is_done_in_private(party):
    writer = party.start().play_until("h").pickers[0]
    before = seen_by_others(party, writer)
    writer.follow(party.tap(writer, "Write my own", party.my_cards(writer)).url)
    party.look()
    assert (writer.chat.last.force_reply, seen_by_others(party, writer)) == (True, before)
    party.tap(writer, "Hand it in", party.tell(writer, CARD))
    assert party.chat.ephemeral_for(writer) == []


@pytest.mark.parametrize("how", ["never mind", "/cancel", "2"])
def test_they_can_change_their_mind(party, how):
    writer = party.start().play_until("h").pickers[0]
    party.play(writer, "Write my own")
    prompt = writer.chat.last
    party.tell(writer, how)
    assert (prompt.deleted, writer in party.awaited) == (True, how != "2")
    assert "Hand it in" not in party.tell(writer, CARD).labels


@pytest.mark.parametrize("written_first", [True, False])
def test_under_two_for_one_it_is_one_of_the_two(party, written_first):
    writer = party.start("two-for-one").play_until("h").pickers[0]
    if written_first:
        assert "second" in hand_in_written(party, writer).text
        assert "already written" in party.play(writer, "Write my own").text
        party.play(writer, "1")
    else:
        party.play(writer, "1")
        hand_in_written(party, writer)
    assert CARD in party.play_until("b").board.text


def test_a_time_out_while_writing_is_an_ordinary_one_and_what_comes_late_is_not_published(world, party):
    slow, slower, _ = party.start("fast").play_until("h").pickers
    confirmation = write(party, slow)
    party.play(slower, "Write my own")
    world.wait(31)
    assert (party.step, confirmation.deleted) == ("1v", True)

    assert "over" in party.tap(slow, "Hand it in", confirmation).text
    late = party.tell(slower, "Lick a tram")
    assert ("nobody will see" in late.text, late.buttons) == (True, [])
    assert not [each for each in party.chat.history if "Lick" in each.text]
    assert (party.questions, party.game.written, CARD in world.everything_stored()) == ([], 0, False)


@pytest.mark.parametrize("limit", ["Family-only", "Only admins add cards"])
def test_a_groups_limits_turn_writing_off_whatever_the_game_says(party, limit):
    party.set(party.admin, "One a round")
    party.set(party.admin, limit)
    writer = party.start().play_until("h").pickers[0]
    assert "Write my own" not in party.turn(writer).labels
    assert "Written cards are off" in party.tell(writer, f"/write {CARD}").text


def test_the_host_can_stop_it_in_mid_game(party):
    writer = party.start().play_until("h").pickers[0]
    confirmation = write(party, writer)
    party.tap(party.host, "Stop written cards", party.menu(party.host))
    assert ("Write my own" in party.turn(writer).labels, confirmation.deleted) == (False, True)
    assert "Written cards are off" in party.tap(writer, "Hand it in", confirmation).text


def test_a_new_hand_shows_wherever_the_old_one_did_and_a_tap_meant_for_the_old_plays_nothing(party):
    turn, in_the_group = party.turn(judge := party.start().judge), party.my_cards(party.judge)
    old, labels, stale, before = (
        cards_of(turn),
        turn.labels,
        turn.button("1").data,
        seen_by_others(party, judge),
    )
    party.tap(judge, "New hand", in_the_group)
    assert cards_of(turn) == cards_of(in_the_group)
    assert (set(old) & set(cards_of(turn)), turn.labels, seen_by_others(party, judge)) == (
        set(),
        labels,
        before,
    )

    tap = judge.tap_data(turn, stale)
    assert "one new hand a game" in party.play(judge, "New hand").text
    assert ("old hand" in tap.text, party.step) == (True, "1a")
    first = cards_of(turn)[0]
    party.tell(judge, "1")
    assert first in party.board.text


def test_a_deck_too_small_for_a_new_hand_says_so(party):
    party.add_cards(*(f"Suffer fate {number}" for number in range(28)))
    assert "too small" in party.play(party.start("custom").judge, "New hand").text


def test_own_cards_are_dealt_by_default_and_each_reply_says_when(party):
    assert "from the next /newgame" in party.add_cards("Lick a bus").text
    assert "Classic + Friends (ages 17+) + 1 card of your own" in party.open().lobby.text
    assert "about to start" in party.add_cards("Lick a tram").text
    assert "2 cards of your own" in party.lobby.text
    party.tap(party.host, "Start")
    assert party.game.pile.size == 350 + 100 + 2
    assert "not in this game" in party.add_cards("Lick a ferry").text


def test_a_family_only_group_gets_its_own_cards_only_once_an_admin_turns_them_on(party):
    party.set(party.admin, "Family-only")
    assert "has Custom among its decks" in party.add_cards("Lick a bus").text
    assert "Family + Friends (all ages)\nYour own cards are left out" in party.open().lobby.text
    party.say(party.host, "/endgame")
    party.set(party.admin, "Custom")
    assert "1 card of your own (not rated)" in party.open().lobby.text


def test_a_lobby_with_too_few_cards_says_so_at_once_and_offers_to_mix_in_a_deck(party):
    party.add_cards(*(f"Suffer fate {number}" for number in range(22)))
    lobby = party.say(party.host, "/newgame custom")
    assert "Too few cards" not in lobby.text
    party.open()
    assert "4 players need 28, and this game has 22" in party.lobby.text

    party.tap(party.host, "Mix in Family")
    assert ("Too few cards" in party.lobby.text, party.game.options.decks) == (False, ("family", "custom"))


def test_a_hand_too_long_to_edit_in_the_group_goes_when_it_is_swapped(party):
    party.add_cards(*(f"Suffer fate {number} " + "very " * 20 + "badly" for number in range(30)))
    party.add_cards(*(f"Endure fate {number} " + "very " * 20 + "badly" for number in range(30)))
    picker = party.start("custom two-for-one").play_until("h").pickers[0]
    party.tap(picker, "New hand", old := party.my_cards(picker))
    assert (len(old.text) > 1024, old.deleted) == (True, True)
    assert cards_of(party.my_cards(picker)) == cards_of(party.turn(picker))


@pytest.mark.parametrize("reply", ["yes", "OK!", "hand it in"])
def test_a_typed_yes_confirms_the_card_and_is_not_one(party, reply):
    write(party, writer := party.start().play_until("h").pickers[0])
    party.tell(writer, reply)
    assert CARD in party.play_until("b").board.text


def test_a_number_that_is_no_button_can_be_a_card(party):
    assert "“42”" in write(party, party.start().play_until("h").pickers[0], "42").text
