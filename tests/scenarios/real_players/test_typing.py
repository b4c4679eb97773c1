"""People type what comes naturally."""

import pytest

from infra.simulator.world.entities import AUTOMATIC
from tests.support.party import Party

LINKS = ["free-stuff.example", "t.me/x", "a@b.example", "#tag", "$TAG", "@someone", "/endgame", "пример.рф"]


@pytest.fixture
def voter(party):
    return party.start().play_until("v").pickers[0]


@pytest.mark.parametrize(
    ("text", "vote"), [("B", "B"), ("a", "A"), (" b! ", "B"), ("🅱️", "B"), ("A x2", "A2"), ("В", "B")]
)
@pytest.mark.parametrize("replying", [True, False])
def test_a_typed_label_is_a_vote_and_the_group_sees_nothing(party, voter, text, vote, replying):
    party.tell(voter, text, reply_to=party.turn(voter) if replying else None)
    assert (party.vote_of(voter), party.questions) == (vote, [])


@pytest.mark.parametrize("text", ["B", "I pick B", "option a", "vote B", "A please"])
def test_a_vote_that_is_typed_under_an_open_prompt_is_not_published(party, voter, text):
    party.tap(voter, "Ask the judge", party.turn(voter))
    party.tell(voter, text, reply_to=voter.chat.last)
    assert party.questions == []


@pytest.mark.parametrize("text", ["3", "3.", "#3", "٣", "៣", "3️⃣"])
def test_a_typed_number_is_that_card(party, text):
    third = party.start().game.seat(party.judge.id).hand[2]
    party.tell(party.judge, text)
    assert list(party.game.round.phase.a) == [third]


@pytest.mark.parametrize("text", ["9", "1 2", "A"])
def test_a_label_that_the_turn_lacks_plays_nothing(party, text):
    assert "no such button" in party.start().tell(party.judge, text).text
    assert party.step == "1a"


@pytest.mark.parametrize("text", ["help", "Help!", "help?", "?"])
def test_help_needs_no_slash(party, voter, text):
    assert "Commands" in party.tell(voter, text).text


def test_other_text_is_published_only_once_its_writer_confirms(party, voter):
    offer = party.tell(voter, "B is disgusting", reply_to=party.turn(voter))
    party.tap(voter, "Cancel", offer)
    offer = party.tell(voter, "For how long?")
    assert party.questions == []
    party.double_tap(voter, "Send it", offer)
    assert party.questions == [("For how long?", None)]


def test_a_prompt_lapses_when_they_vote_instead(party, voter):
    party.tap(voter, "Ask the judge", party.turn(voter))
    prompt = voter.chat.find("What do you want to ask")
    party.play(voter, "A")
    party.tell(voter, "never mind")
    assert prompt.deleted
    assert party.questions == []


@pytest.mark.parametrize("text", ["never mind", "Cancel", "nvm", "/cancel"])
def test_backing_out_of_a_prompt_asks_nothing(party, voter, text):
    party.tap(voter, "Ask the judge", party.turn(voter))
    party.tell(voter, text, reply_to=(prompt := voter.chat.last))
    assert party.questions == []
    assert prompt.deleted


@pytest.fixture
def asked(party, voter):
    """The messages in which two questions were typed in the group."""
    typed = [voter.say(party.chat, "/ask First?"), party.pickers[1].say(party.chat, "/ask Second?")]
    party.look()
    return typed


def test_answer_goes_to_the_question_that_is_quoted(party, asked):
    party.tell(party.judge, "/answer Two", reply_to=party.judge.chat.find("Second?"))
    assert party.questions == [("First?", None), ("Second?", "Two")]


def test_answer_can_quote_the_question_as_it_was_typed_in_the_group(party, asked):
    party.say(party.judge, "/answer Two", reply_to=asked[1])
    assert party.questions == [("First?", None), ("Second?", "Two")]


@pytest.mark.parametrize("where", ["board", "own screen"])
def test_a_reply_to_something_else_asks_which_question_unless_only_one_is_open(party, asked, where):
    def reply(text):
        if where == "board":
            return party.say(party.judge, text, reply_to=party.board)
        return party.tell(party.judge, text, reply_to=party.judge.chat.find("B is picked"))

    party.tap(party.judge, "Second?", reply("Two"))
    reply("One")
    assert party.questions == [("First?", "One"), ("Second?", "Two")]


def test_a_judge_who_also_votes_can_answer_with_a_number(party):
    party.start("odds-for-even").play_until("v").say(party.pickers[0], "/ask How many?")
    assert party.turn(party.judge)
    party.tell(party.judge, "3", reply_to=party.judge.chat.find("Reply to this"))
    assert party.questions == [("How many?", "3")]


def test_a_voters_reply_to_the_board_is_only_talk(party, voter, asked):
    before = party.chat.last
    assert party.say(voter, "Obviously B", reply_to=party.board) is before
    assert party.questions == [("First?", None), ("Second?", None)]


def test_addcard_takes_a_card_a_line_and_one_reply_says_what_became_of_each(party):
    author, before = party.people[2], len(party.chat.bot_messages)
    report = party.say(author, "/addcard Lick a bus\n\nEat a hat\nlick a bus\n" + "x" * 300)
    assert len(party.chat.bot_messages) == before + 1
    assert party.own_cards == ["Lick a bus", "Eat a hat"]
    assert [line[0] for line in report.text.splitlines()[:4]] == ["🃏", "🃏", "⚠", "⚠"]
    assert "Only whoever added" in party.tap(party.people[3], "1", report).text
    party.double_tap(author, "1", report)
    assert party.own_cards == ["Eat a hat"]


@pytest.mark.parametrize("blank", ["\u200b", "\u3164", "\u2800\u2060", "\ufe0f", "\u00ad"])
def test_a_card_that_cannot_be_seen_is_refused(party, blank):
    assert "nothing to read" in party.add_cards(blank).text
    assert party.own_cards == []


def test_punctuation_after_a_command_is_no_part_of_it(party):
    party.say(party.host, "/newgame!")
    party.say(party.host, "/addcard: Lick a bus")
    party.say(party.host, "/addcard - Eat a hat")
    assert party.game.in_lobby
    assert party.own_cards == ["Lick a bus", "Eat a hat"]


def test_newgame_passes_over_the_words_between_its_options(party):
    party.say(party.host, "/new game to 10 points")
    assert party.game.options.target == 10


def test_someone_who_is_away_can_type_that_they_are_back(party):
    (away := party.start().pickers[0]).block_bot()
    party.look()
    party.tell(away, "/hand")
    party.tell(away, "I’m back!")
    assert party.game.seat(away.id).status != "away"


def test_a_date_in_reply_to_the_birthday_buttons_is_the_birthday(party):
    picker = party.tell(party.admin, "/birthday")
    assert "Saved: 20 December" in party.tell(party.admin, "20 December", reply_to=picker).text


def test_resume_is_a_command(party):
    party.start().say(party.host, "/pause")
    party.say(party.people[2], "/resume")
    assert not party.game.paused_at


@pytest.mark.parametrize("date", ["20 December", "Dec 20th", "20/12", "12-20", "1990-12-20", "20.12.1990"])
def test_a_birthday_can_be_typed(party, date):
    assert "20 December" in party.tell(party.admin, f"/birthday {date}").text


@pytest.mark.parametrize("date", ["3/4", "31 February", "soon"])
def test_a_birthday_that_is_unclear_gets_the_buttons(party, date):
    picker = party.tell(party.admin, f"/birthday {date}")
    assert "not sure which day" in picker.text
    assert picker.buttons


def test_a_command_in_monospace_is_only_an_example(party):
    party.start().chat.promote_bot()
    party.say(party.host, "/endgame", monospace=True)
    party.tell(party.host, "/endgame", monospace=True)
    assert not party.game.ending


def test_a_file_in_reply_to_the_deck_is_imported(party):
    browser = party.say(party.admin, "/deck")
    assert "1 card found" in party.send_deck("Lick a bus", caption="", reply_to=browser).text


def test_deck_in_reply_to_a_file_imports_it(party):
    file = party.people[2].send_document(party.chat, "cards.txt", b"Lick a bus")
    assert "1 card found" in party.say(party.admin, "/deck", reply_to=file).text


def test_two_files_at_once_are_both_imported(party):
    browser = party.say(party.admin, "/deck")
    party.admin.send_album(party.chat, {"a.txt": b"Lick a bus", "b.txt": b"Eat a hat"}, reply_to=browser)
    party.look()
    for preview in party.chat.bot_messages[-2:]:
        party.tap(party.admin, "Add 1 card", preview)
    assert party.own_cards == ["Lick a bus", "Eat a hat"]


def test_a_reply_to_another_bot_and_a_service_message_get_silence(world, party):
    party.chat.promote_bot()
    party.chat.add(other := world.telegram.other_bot())
    theirs = other.say(party.chat, "📥 Send me a file")
    party.look()
    calls = len(world.telegram.calls)
    party.say(party.admin, "No thanks", reply_to=theirs)
    party.send_deck("Lick a bus", caption="", reply_to=theirs)
    party.admin.pin(party.admin.chat, party.admin.chat.last)
    party.admin.set_auto_delete(party.admin.chat)
    party.look()
    assert world.telegram.calls[calls:] == []


def test_nothing_that_people_typed_becomes_tappable(world):
    party = Party(world, LINKS, title="see.example")
    party.add_cards(*(f"{link} {number}" for number in range(9) for link in LINKS))
    party.start("3 custom").play_until("v")
    party.say(party.pickers[0], f"/ask {' '.join(LINKS)}")
    party.say(party.judge, f"/answer {' '.join(LINKS)}")
    party.play_to_the_end()
    for command in "/stats", "/score", "/deck":
        party.say(party.admin, command)
    for chat in [party.chat, *(person.chat for person in party.people)]:
        for message in [each for each in chat.history if each.from_bot]:
            for version in message.versions:
                linked = {version.text[e.start : e.end] for e in version.entities if e.kind in AUTOMATIC}
                assert not linked & {*LINKS, "see.example"}, version.text
