"""What a reveal shows, and the break that follows it."""

import re

import pytest

from tests.support.party import Party, counts_down_to


@pytest.fixture
def party(world):
    return Party(world, 5, breaks=True, supergroup=True).start()


def at_a_glance(message):
    [quote] = message.marked("expandable_blockquote")
    return message.text.replace(quote, "").replace("\u00a0", " "), quote


def everything_sent(party):
    return [
        message for chat in (party.chat, *(each.chat for each in party.people)) for message in chat.history
    ]


def test_the_argument_shows_at_once_and_the_arithmetic_and_questions_are_a_tap_away(party):
    *agreed, alone = party.play_until("v").pickers
    party.tell(alone, "/ask For ever?")
    party.tell(party.judge, "/answer And a day")
    shown, quote = at_a_glance(party.vote("A", "A", "A ×2", "B"))

    assert re.search(rf"3 · {agreed[0].name}, {agreed[1].name}, {agreed[2].name} \(🔥×2\)\n\n🅱️", shown)
    assert "A takes it, 3 to 1" in shown
    assert re.search(rf"🗣 .*{alone.name}", shown)
    [standings] = [line for line in shown.splitlines() if "First to 15" in line]
    assert all(person.name in standings for person in party.people)
    assert f"{party.person(party.game.next_judge).name} judges next" in shown
    for detail in ("For ever?", "And a day", "Doubledown", "B was handed in by"):
        assert (detail in shown, detail in quote) == (False, True)
    assert "Audience" not in shown


@pytest.mark.parametrize(
    ("votes", "said"),
    [
        ("AAAA", "switch to B"),
        ("BBBB", "switch to A"),
        ("ABAB", "says A, and"),
        ("ABBB", "stands alone with A"),
    ],
)
def test_every_outcome_has_its_argument(party, votes, said):
    assert said in party.vote(*votes).text


def test_nothing_is_sent_during_the_break_and_afterwards_only_the_reveal_is_left(world, party):
    reveal = party.vote("A", "A", "A", "B")
    sent = everything_sent(party)
    assert counts_down_to(reveal) == world.time + 20
    assert party.chat.bot_messages[2:] == [reveal]

    world.wait(19)
    assert everything_sent(party) == sent
    world.wait(1)
    assert (party.step, party.chat.bot_messages[2:], reveal.labels) == ("2a", [reveal, party.board], [])
    assert party.turn(party.judge).button("Back to the group").url.endswith(f"/{reveal.id}")


@pytest.mark.parametrize("in_private", [False, True])
@pytest.mark.parametrize("who", ["host", "next_judge"])
def test_the_host_and_the_next_judge_can_end_it_from_either_copy(party, who, in_private):
    reveal = party.vote("A", "A", "A", "B")
    person = party.person(getattr(party.game, who))
    party.tap(person, "Next round", person.chat.find(button="Next round") if in_private else reveal)
    assert party.step == "2a"
    assert not [message for message in everything_sent(party) if "Next round" in message.labels]


def test_anyone_else_is_told_who_can(party):
    party.vote("A", "A", "A", "B")
    other = next(each for each in party.people if each.id not in (party.game.host, party.game.next_judge))
    assert "host or the next judge" in party.tap(other, "Next round").text
    assert not other.chat.last.buttons
    assert party.step is None


def test_a_double_tap_on_the_last_vote_does_not_end_it(make_world):
    party = Party(make_world(reaction_time=1), 5, breaks=True).start().play_until("v")
    last = next(each for each in party.pickers if each.id == party.game.following(party.judge.id)[0].id)
    for picker in party.pickers:
        if picker is not last:
            party.play(picker, "A")
    last.tap(ballot := party.turn(last), "B")
    party.world.wait(0.3)
    assert "double tap" in party.tap(last, "Next round", ballot).text
    assert party.step is None


def test_people_come_and_go_during_it_and_the_reveal_keeps_up(world, party):
    reveal = party.vote("A", "A", "A", "B")
    party.say(party.person(party.game.next_judge), "/leave")
    assert f"{party.person(party.game.next_judge).name} judges next" in reveal.text

    party.chat.add(zed := world.telegram.person("Zed"))
    offer = party.say(zed, "/join")
    zed.follow(party.tap(zed, "Join", offer).url)
    world.wait(20)
    assert (zed in party.pickers or zed is party.judge, offer.deleted) == (True, True)


@pytest.mark.parametrize(("label", "seconds"), [("No break", 0), ("A minute", 60)])
def test_its_length_is_a_setting(world, label, seconds):
    party = Party(world, 3, breaks=True).open()
    party.set(party.host, label)
    party.tap(party.host, "Start")
    assert party.vote("A", "B").labels == (["Next round"] if seconds else [])
    assert (party.game.break_until or world.time) == world.time + seconds


def test_no_text_promises_a_tie_to_five_voters_and_the_lobby_offers_the_cure(world):
    party = Party(world, 6).open()
    assert "5 voters cannot tie" in party.lobby.text
    party.tap(party.host, "Start")
    party.play_until("v")
    told = [version.text for message in party.judge.chat.bot_messages for version in message.versions]
    assert not re.search(r"\btie\b", " ".join(told))
    assert "you lose 2" in told[-1]

    party.say(party.host, "/endgame")
    party.open()
    assert "Only the host" in party.tap(party.people[2], "Odds for Even").text
    party.tap(party.host, "Odds for Even")
    assert ("cannot tie" in party.lobby.text, "Odds for Even" in party.lobby.labels) == (False, False)
    party.tap(party.host, "Start")
    assert "A tie earns you 3" in party.turn(party.play_until("b").judge).text


def test_it_loses_its_button_even_if_the_next_lobby_opens_first(party):
    reveal = party.vote("A", "A", "A", "B")
    party.host.say(party.chat, "/endgame")
    party.say(party.host, "/newgame")
    assert (party.game.in_lobby, reveal.deleted, reveal.labels) == (True, False, [])
