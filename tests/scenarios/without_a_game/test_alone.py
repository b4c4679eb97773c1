"""/poison in private, and the counts for the whole bot."""

from dataclasses import replace

import pytest

from core.decks import pairs
from tests.support.dilemmas import cards_in, crowd
from tests.support.party import Party
from tests.support.runtimes import LambdaWorld, RunWorld


@pytest.fixture
def six_pairs(monkeypatch):
    """So that people meet the same ones."""
    few = {number: pair for number, pair in pairs.read().items() if number <= 6}
    monkeypatch.setattr(pairs, "read", lambda: few)


def begin(party, person, kind="Family"):
    party.tap(person, kind, message := party.tell(person, "/poison"))
    return message


def answer_all(party, person, side, count=6):
    message, results = begin(party, person), []
    for _ in range(count):
        party.tap(person, side, message)
        results.append(message.text)
        party.tap(person, "Next", message)
    return results


@pytest.mark.parametrize("runtime", [LambdaWorld, RunWorld])
def test_two_taps_from_start_one_message_serves_dilemma_after_dilemma(make_world, runtime):
    party = Party(make_world(runtime), 1)
    ana = party.admin
    assert "/poison" in ana.chat.last.text
    party.tap(ana, "Play now", ana.chat.last)
    message = ana.chat.last
    assert message.labels == ["Family", "17+"]
    party.tap(ana, "17+", message)
    first = cards_in(message)
    assert message.labels == ["A", "B"]

    party.tap(ana, "B", message)
    assert "You picked B. Nobody else has answered" in message.text
    assert "%" not in message.text
    assert {"Next", "Share"} <= set(message.labels)
    party.tap(ana, "Next", message)
    assert (ana.chat.last, message.labels) == (message, ["A", "B"])
    assert cards_in(message) != first
    assert party.tell(ana, "/poison").labels == ["A", "B"]


def test_nobody_meets_a_pair_twice_until_all_are_used_and_then_counts_once(party):
    *first_time, again = answer_all(party, party.host, "A", 101)
    assert len({text.partition("You picked")[0] for text in first_time}) == 100
    assert "your first answer is the one that counts. Nobody else" in again
    assert "🟦 1\n" in again


def test_the_counts_are_real_and_say_when_they_are_few(world, party, six_pairs):
    fans = crowd(world, 5)
    shown = [answer_all(party, fan, side) for fan, side in zip(fans, "AABAB", strict=True)]
    assert all("Only 3 people" in text and "%" not in text for text in shown[2])
    assert all("3 · 60%" in text and "2 · 40%" in text and "5 people have" in text for text in shown[4])
    assert not any("Fan" in text for texts in shown for text in texts)

    records = [
        [line for text in texts for line in text.splitlines() if "majority" in line] for texts in shown
    ]
    assert records[:2] == [[], []]
    assert "0 times out of 5" in records[2][0]
    assert "5 times out of 5" in records[3][0]


def test_votes_in_groups_and_inline_count_too_and_each_person_once(world, party, monkeypatch):
    one = {1: pairs.read()[1]}
    monkeypatch.setattr(pairs, "read", lambda: one)
    ana, ben, cleo, dara = party.people
    party.say(ben, "/poison")
    for person, side in ((ana, "A"), (ana, "B"), (ben, "A")):
        party.tap(person, side)
    posted = party.post_inline(ben, world.telegram.chat_between(ben, cleo))
    for person in (ben, cleo):
        party.tap(person, "B", posted)
    party.tap(dara, "A", party.post_inline(dara, party.chat, "tea or coffee"))

    [text] = answer_all(party, dara, "A", 1)
    assert "🟦🟦 2\n" in text
    assert "🟩🟩 2\n" in text


def test_stale_and_forged_buttons_change_nothing(world, party):
    ben, message = party.host, begin(party, party.host)
    a, b = (button.data for button in message.buttons)
    too_soon = ben.tap_data(message, a.replace(".A", ".next"))
    party.tap(ben, "A", message)
    text, before = message.text, world.everything_stored()
    taps = [
        ben.tap_data(message, data)
        for data in (a, b, "alone:0::0:299.A", "alone:0::0:-1.A", "alone:0::0:x.y.z")
    ]
    world.settle()
    assert all(tap.text for tap in (too_soon, *taps))
    assert (message.text, world.everything_stored()) == (text, before)


def test_a_double_tap_neither_skips_the_result_nor_answers_the_next(make_world):
    party = Party(make_world(reaction_time=1))
    party.double_tap(party.host, "Family", message := party.tell(party.host, "/poison"))
    assert party.double_tap(party.host, "B", message)[1], "A link was under the finger"
    assert "You picked B" in message.text
    assert ".B" not in party.world.store.get(f"p{party.host.id}", "head").body
    party.double_tap(party.host, "Next", message)
    assert message.labels == ["A", "B"]


def test_a_typed_letter_answers_it_unless_a_ballot_is_open(party):
    begin(party, party.host)
    assert "You picked B" in party.tell(party.host, "b").text
    assert "We play with buttons" in party.tell(party.host, "a").text
    assert party.tell(party.host, "Next").labels == ["A", "B"]

    picker = next(each for each in party.start().play_until("v").pickers if each is not party.host)
    older, _ = begin(party, picker), party.tell(picker, "/poison")
    assert cards_in(party.tell(picker, "b", reply_to=older)) == cards_in(older)
    assert "Tap one of its buttons" in party.tell(picker, "b", reply_to=older).text
    assert party.vote_of(picker) is None
    party.tell(picker, "a")
    assert party.vote_of(picker) == "A"


def test_share_offers_that_pair_in_another_chat(world, party):
    message = begin(party, party.host, "17+")
    party.tap(party.host, "A", message)
    chat, query = world.telegram.chat_between(party.host, party.admin), message.button("Share").share
    assert len(party.offers(party.host, chat, query).results) == 1
    assert cards_in(party.post_inline(party.host, chat, query)) == cards_in(message)
    assert cards_in(party.post_inline(party.admin, chat, query)) != cards_in(message)

    party.tap(party.host, "Change cards", message)
    party.tap(party.host, "Family", message)
    assert len(party.offers(party.host, chat, query).results) == 5


def test_their_own_words_can_be_shared(party):
    own = party.tell(party.host, "/poison sink or swim OR do or die")
    assert cards_in(party.post_inline(party.host, party.chat, own.button("Share").share)) == cards_in(own)
    assert cards_in(own) == ("sink or swim", "do or die")


def test_a_private_bot_serves_only_those_who_have_joined_a_game_in_its_group(world, party):
    outsiders = Party(world, ["Yan", "Zed"], "Outsiders").open()
    party.say(party.host, "/newgame")
    party.say(party.admin, "/nextgame")
    world.services = replace(world.services, allowed_chats=frozenset({party.chat.id}))
    chat = world.telegram.chat_between(party.host, outsiders.host)
    posted = party.post_inline(party.host, chat)
    assert party.tell(party.host, "/poison").labels == ["Family", "17+"]

    for person in (party.admin, outsiders.host):
        assert "This bot is private" in party.tell(person, "/poison").text
        offered = party.offers(person, person.chat)
        assert (offered.results, "This bot is private" in offered.button) == ((), True)
    assert "This bot is private" in party.tap(outsiders.host, "A", posted).text
    assert "voter#" not in world.everything_stored()
