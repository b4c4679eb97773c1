"""What Telegram marks in a text without being asked."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from infra.simulator.api.markup import parse
from infra.simulator.world.entities import with_automatic


@pytest.fixture
def shown(send, ana):
    def shown(html):
        assert send(ana.id, html, parse_mode="HTML") == "200"
        return ana.chat.last

    return shown


@pytest.mark.parametrize(
    ("text", "kind", "piece"),
    [
        ("Visit free-stuff.example.", "url", "free-stuff.example"),
        ("(see t.me/x_(y)?a=#b), then", "url", "t.me/x_(y)?a=#b"),
        ("«пример.рф»", "url", "пример.рф"),
        ("ខ្មែរ.កម្ពុជា", "url", "ខ្មែរ.កម្ពុជា"),
        ("SHOUT.COM!", "url", "SHOUT.COM"),
        ("at 10.0.0.1:80", "url", "10.0.0.1:80"),
        ("https://me:pw@a.Example/@name", "url", "https://me:pw@a.Example/@name"),
        ("tg://resolve?domain=x", "url", "tg://resolve?domain=x"),
        ("Is it ana.b+c@mail.example?", "email", "ana.b+c@mail.example"),
        ("Ask @ana_b.", "mention", "@ana_b"),
        ("/newgame!", "bot_command", "/newgame"),
        ("/addcard: Lick a bus", "bot_command", "/addcard"),
        ("Try /deck@PoisonBot", "bot_command", "/deck@PoisonBot"),
        ("So #1ха", "hashtag", "#1ха"),
        ("Buy $TON", "cashtag", "$TON"),
    ],
)
def test_these_become_tappable(shown, text, kind, piece):
    message = shown(text)
    assert message.tappable == message.marked(kind) == [piece]


@pytest.mark.parametrize(
    "text",
    [
        *("The end. Next", "The end.Next", "Wait...what", "e.g. 3.50 or v1.2.3", "my_file.txt"),
        *("@ana", "me@home", "and/or", "/usr/bin", "/join@x", "#1", "C#", "$5", "$Ton", "US$A"),
        *("<code>a.example /skip</code>", "<pre>@ana_b</pre>", "a.<code>ex</code>ample"),
        *('<a href="tg://user?id=7">#tag</a>', '<a href="https://a.example">b.example</a>'),
    ],
)
def test_these_do_not(shown, text):
    assert shown(text).tappable == []


def test_styles_and_quotes_hide_nothing(shown):
    message = shown("<b>see a.</b>example <blockquote><i>#tag</i></blockquote>")
    assert (message.tappable, message.marked("bold")) == (["a.example", "#tag"], ["see ", "a."])


def test_plain_text_and_edits_are_marked_too(call, send, ana):
    send(ana.id, "a.example")
    assert ana.chat.last.tappable == ["a.example"]
    call("editMessageText", chat_id=ana.id, message_id=ana.chat.last.id, text="#tag")
    assert ana.chat.last.tappable == ["#tag"]


def test_a_persons_lines_arrive_whole_with_offsets_in_utf16(ana):
    message = ana.tell_bot("/addcard\n🎲 #one\n\n  two").update["message"]
    assert message["text"] == "/addcard\n🎲 #one\n\n  two"
    assert message["entities"] == [
        {"type": "bot_command", "offset": 0, "length": 8},
        {"type": "hashtag", "offset": 12, "length": 4},
    ]


def test_a_command_in_monospace_is_only_code(ana):
    message = ana.tell_bot("/endgame", monospace=True).update["message"]
    assert message["entities"] == [{"type": "code", "offset": 0, "length": 8}]


def test_a_caption_has_entities_of_its_own(ana):
    message = ana.send_document(ana.chat, "a.txt", b"a", "/deck").update["message"]
    assert (message["caption_entities"][0]["type"], "entities" in message) == ("bot_command", False)


PIECES = st.lists(st.sampled_from(["ab", "cd", ".", "/", "#", "@", " "])).map("".join)


@given(st.lists(st.tuples(st.sampled_from(["b", "i", "code", "blockquote"]), PIECES, PIECES, PIECES)))
def test_entities_always_nest(parts):
    html = "".join(f"{before}<{tag}>{outer}<u>{inner}</u></{tag}>" for tag, before, outer, inner in parts)
    entities = with_automatic(*parse(html, "HTML"))
    for at, first in enumerate(entities):
        assert all(later.start >= first.end or later.end <= first.end for later in entities[at:])
