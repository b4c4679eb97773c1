import json
import random
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from infra.deckfiles.limits import MAX_BYTES, MAX_CARD_LENGTH, fold, tidy
from infra.deckfiles.reader import read_deck
from infra.deckfiles.remarks import DeckRefused, Wording


def numbered(count):
    return "".join(f"Eat slug {number}\n" for number in range(count)).encode()


def test_repeats_ignore_case_spacing_and_how_an_accent_is_encoded():
    deck = read_deck("Eat a café\n EAT  A\u00a0CAFE\u0301\nEat a cafe".encode(), "deck.txt")
    assert deck.cards == ["Eat a café", "Eat a cafe"]
    assert [str(note) for note in deck.notes] == ["Repeats dropped: 1"]
    assert fold("ញ៉ាំ\u200bបាយ") == fold("ញ៉ាំបាយ")


@pytest.mark.parametrize(
    "blank", ["\u200b", "\u2060 \u200d", "\u3164", "\u2800\u2800", "\ufe0f\xad", "\u202e"]
)
def test_a_card_of_only_invisible_characters_is_no_card(blank):
    assert tidy(blank) == fold(blank) == ""
    assert read_deck(f"Cry\n{blank}\n- {blank}\nHop".encode(), "deck.txt").cards == ["Cry", "Hop"]


def test_an_invisible_mark_does_not_hide_a_repeat():
    assert fold("\u200eLick a bo\xadot") == fold("Lick a boot")


def test_five_thousand_cards_fit_and_repeats_do_not_count():
    assert len(read_deck(numbered(5000) + numbered(10), "deck.txt").cards) == 5000


REFUSED = {
    "The file is empty": lambda: b"\xef\xbb\xbf \r\n",
    r"\(PNG\)": lambda: b"\x89PNG\r\n\x1a\n",
    r"\(JPEG\)": lambda: b"\xff\xd8\xff\xe0",
    r"\(PDF\)": lambda: b"%PDF-1.7\n1 0 obj",
    r"\(HTML, XML\)": lambda: b"<!DOCTYPE html>\n<p>Not found</p>",
    "not a text file": lambda: random.Random(1).randbytes(2000),
    "5,001. The limit is 5,000": lambda: numbered(5001),
    "10,001. The limit is 5,000": lambda: numbered(10_001).replace(b"slug", b"slug or snail"),
    "10,485,761, and the limit is 10,485,760": lambda: b"a" * (MAX_BYTES + 1),
    "over 250,000": lambda: b"[" + b"0," * 5_000_000 + b"0]",
    "over 50,000": lambda: b"a\n" * 50_001,
    "over 200 columns": lambda: b"a b," * 300,
    r"over 120 characters: 1 \(line 1\)": lambda: b"a" * MAX_BYTES,
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_file_that_is_no_deck_or_past_a_limit_is_refused_with_the_cause(cause):
    with pytest.raises(DeckRefused, match=cause):
        read_deck(REFUSED[cause](), "deck.csv")


def test_empty_rows_after_the_last_card_are_not_held_against_a_file():
    assert read_deck(b"id,card\n1,Cry\n" + b",\n" * 1_000_000, "deck.csv").cards == ["Cry"]


def test_notes_fit_a_chat_message_however_bad_the_file():
    bad = ["x" * 500, "Would you rather " + "a or " * 40, 10**200]
    value = {"cards": ["Cry", *bad * 999], **{f"{'k' * 300}{number}": ["a"] for number in range(99)}}
    notes = read_deck(json.dumps(value).encode(), "deck.json").notes
    assert len(notes) == 4
    assert max(len(str(note)) for note in notes) < 280


def test_the_limits_load_without_any_parser():
    code = "import sys, infra.deckfiles.limits; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "infra.deckfiles.limits" in loaded
    assert not {"openpyxl", "pyjson5", "infra.deckfiles.reader"} & set(loaded)


WORDS = [
    "card",
    "text",
    "id",
    "option_a",
    "option_b",
    "options",
    "white",
    "calls",
    "cards",
    "1",
    "a",
    "b",
    "",
    "Cry",
]
PIECES = [
    *WORDS,
    *",;\t|\"'[]{}:\0é",
    "\n",
    "\n",
    "\r",
    "- ",
    "# ",
    "---",
    " or ",
    "Would you rather ",
    "sep=",
    "  - ",
    "A: ",
    " B: ",
    "?",
    "___",
    "&#0;",
    "<br>",
    "ឬ",
    "\u200b",
    "```",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)
VALUES = st.recursive(
    st.none() | st.integers() | st.sampled_from(WORDS),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(WORDS), inner, max_size=3),
    max_leaves=12,
)


@settings(max_examples=300, deadline=None, derandomize=True, database=None)
@given(
    (TEXTS | VALUES.map(json.dumps)).map(str.encode) | st.binary(),
    st.sampled_from(["a.txt", "a.csv", "a.json"]),
)
def test_any_file_gives_valid_cards_or_a_refusal(content, name):
    try:
        deck = read_deck(content, name)
    except DeckRefused as refusal:
        remarks = [refusal.remark]
    else:
        remarks = [remark for each in (deck, *deck.others) for remark in (each.label, *each.notes)]
        assert len(deck.others) <= 2
        assert len({fold(card) for card in deck.cards}) == len(deck.cards) > 0
        assert all(card == tidy(card) and 0 < len(card) <= MAX_CARD_LENGTH for card in deck.cards)
    assert all(str(remark) == Wording(remark.template).value.format(**remark.values) for remark in remarks)
