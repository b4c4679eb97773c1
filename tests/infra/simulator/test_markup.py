import pytest
from hypothesis import given
from hypothesis import strategies as st

from infra.simulator.api.errors import ApiError
from infra.simulator.api.markup import parse


def spans(html):
    text, entities = parse(html, "HTML")
    return text, [(entity.kind, text[entity.start : entity.end]) for entity in entities]


@pytest.mark.parametrize(
    ("html", "text", "entities"),
    [
        ("<b>a <i>b</i></b>", "a b", [("bold", "a b"), ("italic", "b")]),
        (" \n<B> a </B> ", "a", [("bold", "a")]),
        ("&lt;b&gt; &amp;lt; &#65;&#x42; &nbsp; & >", "<b> &lt; AB &nbsp; & >", []),
        ("<a href='tg://user?id=7'>Ana</a>", "Ana", [("text_mention", "Ana")]),
        ('<a href="javascript:x">Ana</a>', "Ana", []),
        ("<blockquote expandable>a</blockquote>", "a", [("expandable_blockquote", "a")]),
        ('<span class="tg-spoiler">a</span><b></b>', "a", [("spoiler", "a")]),
    ],
)
def test_html_becomes_text_and_entities(html, text, entities):
    assert spans(html) == (text, entities)


@pytest.mark.parametrize(
    "html", ["Ana <3", "a < b", "<br>", "<b>a", "a</b>", "<b><i>a</b></i>", "<span>a</span>", "<b", "<b>a</b"]
)
def test_anything_but_telegrams_tags_properly_nested_is_refused(html):
    with pytest.raises(ApiError, match="can't parse entities"):
        parse(html, "HTML")


@pytest.mark.parametrize("time_format", ["r", "t", "wDT", "dt", "w"])
def test_a_time_keeps_its_fallback_and_its_format(send, group, time_format):
    send(
        group.id,
        f' <b>🎲 <tg-time unix="1800000060" format="{time_format}">soon</tg-time></b>',
        parse_mode="HTML",
    )
    time = group.last.entities[1]
    assert (group.last.text, time.unix_time, time.time_format) == ("🎲 soon", 1800000060, time_format)
    assert group.last.to_json()["entities"][1] == {
        "type": "date_time",
        "offset": 3,
        "length": 4,
        "unix_time": 1800000060,
        "date_time_format": time_format,
    }


@pytest.mark.parametrize(
    "html",
    [
        *(f'<tg-time unix="1" format="{bad}">a</tg-time>' for bad in ("rt", "tw", "dD", "R", "x")),
        *(f'<tg-time unix="{bad}" format="r">a</tg-time>' for bad in ("", "0", "-1", "1.5", "1800000000000")),
        '<tg-time format="r">a</tg-time>',
        '<tg-time unix="1" format="r"><b>a</b></tg-time>',
        "<blockquote><b><blockquote expandable>a</blockquote></b></blockquote>",
    ],
)
def test_a_malformed_time_or_a_quote_in_a_quote_is_refused(html):
    with pytest.raises(ApiError, match="can't parse entities"):
        parse(html, "HTML")


def test_quotes_may_follow_each_other():
    assert spans("<blockquote>a</blockquote>" * 2) == ("aa", [("blockquote", "a")] * 2)


def test_formatting_past_a_hundred_entities_is_dropped():
    text, entities = parse("<b>a</b> " * 101, "HTML")
    assert (text.count("a"), len(entities)) == (101, 100)


@given(st.text())
def test_escaped_text_always_comes_back_as_it_was(text):
    escaped = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    assert parse(escaped, "HTML") == (text.strip(), ())
