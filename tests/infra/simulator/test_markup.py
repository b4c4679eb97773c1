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


def test_formatting_past_a_hundred_entities_is_dropped():
    text, entities = parse("<b>a</b> " * 101, "HTML")
    assert (text.count("a"), len(entities)) == (101, 100)


@given(st.text())
def test_escaped_text_always_comes_back_as_it_was(text):
    escaped = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    assert parse(escaped, "HTML") == (text.strip(), ())
