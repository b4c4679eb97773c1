import pytest

from handlers.views.text import expandable, lines, paragraphs, plain, split
from infra.simulator.api.markup import parse
from infra.telegram.messages import MAX_TEXT
from infra.telegram.plain import length


def covered(messages, kind):
    """The words that Telegram shows in that style."""
    return [
        word
        for text, entities in (parse(message.text, "HTML") for message in messages)
        for entity in entities
        if entity.kind == kind
        for word in text[entity.start : entity.end].split()
    ]


def test_a_short_quote_stays_whole_and_an_empty_one_is_left_out():
    [message] = split(lines("Above", expandable("one\ntwo"), expandable("")))
    assert message.text == "Above\n<blockquote expandable>one\ntwo</blockquote>"


@pytest.mark.parametrize("join", [lines, paragraphs])
@pytest.mark.parametrize("padding", [0, 90], ids=["too many styles", "too long"])
def test_a_quote_is_closed_and_opened_again_at_each_cut(join, padding):
    rows = [f"<b>{number}{'x' * padding}</b>" for number in range(250)]
    text = join("Above", expandable(join(*rows[:120])), "Between", expandable(join(*rows[120:])), "Below")
    messages = split(text)

    assert len(messages) > 2
    assert all(length(message.text) <= MAX_TEXT for message in messages)
    assert [word for message in messages for word in plain(message.text).split()] == plain(text).split()
    assert covered(messages, "expandable_blockquote") == covered(messages, "bold") == list(map(plain, rows))
    assert not [message for message in messages if "expandable>\n" in message.text or "\n</" in message.text]


def test_a_cut_at_the_very_end_of_a_quote_leaves_no_empty_message():
    assert len(split(expandable("x" * (MAX_TEXT - 1) + "\n"))) == 1
