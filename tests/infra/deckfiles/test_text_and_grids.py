import csv
import io

import pytest

from infra.deckfiles.reader import read_deck
from infra.deckfiles.remarks import DeckRefused, Wording

CARDS = [
    "Eat a café’s old éclair",
    "Be rich, but only in coupons",
    'Say "moist"; twice',
    "Owe 1,000 to a goose",
]


def read(text, name="deck.txt"):
    return read_deck(text.encode(), name)


def wordings(deck):
    return [note.wording for note in deck.notes]


def as_csv(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_every_encoding_and_line_ending_gives_the_same_cards(encoding, ending):
    deck = read_deck(ending.join(CARDS).encode(encoding), "deck.txt")
    assert deck.cards == CARDS
    assert wordings(deck) == ([Wording.LEGACY_ENCODING] if encoding == "cp1252" else [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_khmer_needs_no_byte_order_mark(encoding):
    cards = ["ញ៉ាំដង្កូវរស់", "ដេលើដីសើម", "ហែលទឹភ្លៀង"]
    assert read_deck("\n".join(cards).encode(encoding), "deck.txt").cards == cards


@pytest.mark.parametrize("second", ["Съесть слизня".encode("cp1251"), "crème ".encode() + b"br\xfbl\xe9e"])
def test_other_and_mixed_encodings_are_refused_with_the_line(second):
    with pytest.raises(DeckRefused, match="Line 2 has letters"):
        read_deck(b"Eat a slug\n" + second, "deck.txt")


def test_a_stray_control_character_is_neither_utf_16_nor_part_of_a_card():
    assert read("Eat a slug\0\nLick\ta boot\n\x1b[32mHug a wasp\x1b[0m").cards == [
        "Eat a slug",
        "Lick a boot",
        "Hug a wasp",
    ]


@pytest.mark.parametrize(
    "marker", ["- ", "* ", "• ", "•\t", "1. ", "12) ", "1.\t", "- [x] ", "> - ", "-", "3 - ", "a) "]
)
def test_bullets_and_numbering_are_not_part_of_a_card(marker):
    assert read("\n".join(marker + card for card in CARDS)).cards == CARDS


def test_a_card_may_open_like_a_marker():
    cards = [
        "[citation needed] on all you say",
        "-5 degrees forever",
        "1.5 litres of gravy",
        "#blessed as a tattoo",
    ]
    assert read("\n".join(cards)).cards == cards


def test_markdown_headings_rules_and_titles_are_not_cards():
    text = "---\ntitle: x\n---\nOur deck\n===\n\n"
    text += "## Food\n- **Eat a slug**\n- Lick a boot\n  on a bus\n\n***\nWork:\n1. Cry"
    deck = read(text, "deck.md")
    assert deck.cards == ["Eat a slug", "Lick a boot on a bus", "Cry"]
    assert str(deck.notes[0]).endswith("3 (“Our deck”, “Food”, “Work:”)")


def test_a_line_that_may_be_a_title_is_kept_and_pointed_out():
    deck = read("Our deck\n\n" + "\n".join(CARDS))
    assert deck.cards == ["Our deck", *CARDS]
    assert wordings(deck) == [Wording.MAYBE_TITLE]


@pytest.mark.parametrize(
    "lines", [["Call, text, or email your ex", "Hop, skip, jump"], ["red,green", "up,down"]]
)
def test_text_is_never_split_at_commas(lines):
    assert read("\n".join(lines)).cards == lines


@pytest.mark.parametrize("name", ["deck.csv", "deck.txt", "deck"])
@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize(
    "top",
    [
        [["id", "card", "votes"]],
        [["Card ID", " CARD TEXT ", "Votes"]],
        [["n", "horror", "score"]],
        [["card", "text", "votes"]],
        [["Cards"], [], ["id", "Poison", "votes"], ["", "", ""]],
        [["Our deck", "", ""], ["#", "card", "votes"]],
        [],
    ],
)
def test_ids_and_votes_are_not_cards(top, separator, name):
    rows = [[number, card, 7] for number, card in enumerate(CARDS, 1)]
    assert read(as_csv(top + rows, separator), name).cards == CARDS


@pytest.mark.parametrize(
    "pair", [("option_a", "option_b"), ("Option 1", "Option 2"), ("A", "B"), ("this", "that")]
)
def test_both_columns_of_a_pair_are_cards(pair):
    rows = [[pair[1], "votes_a", pair[0]], [CARDS[1], 3, CARDS[0]], [CARDS[3], 4, CARDS[2]], ["Total", 7, ""]]
    assert read(as_csv(rows), "deck.csv").cards == CARDS


@pytest.mark.parametrize(
    "top", ["", "card\n", "Our deck\n\nText\n", "# From\n# the app\ncard\n", "sep=;\ncard\n"]
)
def test_one_column_is_read_whether_or_not_its_commas_are_quoted(top):
    assert read(top + as_csv([card] for card in CARDS), "deck.csv").cards == CARDS
    if "sep" not in top:
        assert read(top + "\n".join(CARDS), "deck.csv").cards == CARDS


def test_a_space_after_each_comma_does_not_hide_a_grid_or_make_one():
    for header in ("id, card", "n, horror"):
        assert read(f"{header}\n1, Cry\n2, Hop", "deck.csv").cards == ["Cry", "Hop"]
    lines = ["Cry", "Call, text, or email your ex", "Hop"]
    assert read("\n".join(lines), "deck.csv").cards == lines


def test_a_grid_copied_as_markdown_is_read():
    assert read("# Deck\n\n| # | Card |\n|--|:--|\n| 1 | Eat a slug |\n| 2 | Cry |", "a.md").cards == [
        "Eat a slug",
        "Cry",
    ]
    assert read("```csv\nid,card\n1,Eat a slug\n```\n").cards == ["Eat a slug"]


def test_other_columns_of_text_are_named_in_a_note():
    deck = read("category,card\nfood,Eat a slug\n", "deck.csv")
    assert deck.cards == ["Eat a slug"]
    assert str(deck.notes[0]) == "Cards were read from “card”. Other text was left out: “category”"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,name,remark\n1,Eat a slug,So gross\n", "columns could hold the cards: “name”, “remark”"),
        ("card,text\nEat a slug,So gross\n", "columns could hold the cards: “card”, “text”"),
        (
            "Eat a slug,food\nLick a boot,food\n",
            "columns could hold the cards: “Eat a slug”, “food”",
        ),
        ("id,card\n1,Cry\n2,Be rich, but sad\n", "Line 3 has more cells"),
        ('id,card\n1,"Cry\n2,Eat a slug\n', "Line 2 has a quotation mark"),
        ("card,category\n,food\n", "no cards"),
        ("1,2\n3,4\n", "no cards"),
    ],
)
def test_a_grid_that_could_be_misread_is_refused_with_the_cause(text, cause):
    with pytest.raises(DeckRefused, match=cause):
        read(text, "deck.csv")


def test_a_long_card_is_reported_by_the_line_it_starts_on():
    deck = read(f'id,card\n1,"Eat\na slug"\n\n2,{"ab " * 41}\n3,{"é" * 120}\n', "deck.csv")
    assert deck.cards == ["Eat a slug", "é" * 120]
    assert str(deck.notes[0]).endswith("120 characters: 1 (line 5)")


@pytest.mark.parametrize(
    "sentence",
    [
        "Would you rather eat a slug or lick a boot?",
        "1. would you rather… eat a slug, or lick a boot",
        "Would you rather eat a slug or would you rather lick a boot?",
    ],
)
def test_a_question_gives_two_cards_and_a_note(sentence):
    deck = read(sentence)
    assert deck.cards == ["eat a slug", "lick a boot"]
    assert wordings(deck) == [Wording.SPLIT]


def test_a_question_with_several_ors_is_split_only_where_one_stands_out():
    deck = read("Would you rather sink or swim, or fly?\nWould you rather hop or skip or jump?")
    assert deck.cards == ["sink or swim", "fly"]
    assert wordings(deck) == [Wording.SPLIT, Wording.HALF_CARDS, Wording.UNSPLIT]


def test_a_list_is_split_at_or_only_if_nearly_every_entry_has_one():
    pairs = ["Tea or Mud", "Ice or Fire", "Up or Down", "Rats or Bats"]
    assert read("\n".join([*pairs, "Cry"])).cards == [
        "Tea",
        "Mud",
        "Ice",
        "Fire",
        "Up",
        "Down",
        "Rats",
        "Bats",
        "Cry",
    ]
    assert read("\n".join(pairs + CARDS)).cards == pairs + CARDS
