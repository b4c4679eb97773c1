import json

import pytest

from infra.deckfiles.reader import read_deck
from infra.deckfiles.remarks import DeckRefused

A, B, C, D = CARDS = ["Eat a slug", "Sink or swim", "- Lick a boot", "Hug a wasp, twice"]
PROMPT = {"text": "Why _?", "pick": 1}


def read(value, name="deck.json"):
    return read_deck((value if isinstance(value, str) else json.dumps(value, indent=1)).encode(), name)


@pytest.mark.parametrize("name", ["deck.json", "deck.txt"])
@pytest.mark.parametrize(
    "value",
    [
        CARDS,
        [[A, B], [C, D]],
        {"name": "Ours", "anything": CARDS},
        {"data": {"deck": {"cards": CARDS}}},
        {"tags": ["gross"], "cards": CARDS},
        {"questions": [{"option1": A, "option2": B}, {"Option2": D, "Option1": C}]},
        [{"id": "q1", "optionA": A, "optionB": B, "optionAVotes": 3}, {"option_a": C, "option_b": D}],
        [{"text": "Which?", "options": [A, B]}, {"options": [{"text": C, "votes": 1}, {"text": D}]}],
        {
            "x1": {"optionOne": {"text": A}, "optionTwo": {"text": B}},
            "x2": {"a1": 0, "optionA": C, "optionB": D},
        },
        [{"id": number, "text": card, "tags": ["x", "y"]} for number, card in enumerate(CARDS)],
        [{"id": number, "horror": card} for number, card in enumerate(CARDS)],
        [{"category": "Food", "cards": [A, B]}, {"category": "Work", "cards": [C, D]}],
        [["id", "card"], *enumerate(CARDS)],
        dict(enumerate(CARDS)),
        "\n".join(json.dumps({"text": card}) for card in CARDS),
        f"```json\n{json.dumps(CARDS)}\n```",
    ],
)
def test_lists_pairs_and_records_give_their_cards_in_order(value, name):
    assert read(value, name).cards == CARDS


@pytest.mark.parametrize(
    "value",
    [
        {"white": CARDS, "black": [PROMPT], "packs": [{"name": "Ours", "white": [0, 1, 2, 3], "black": [0]}]},
        [
            {"name": "One", "white": [{"text": A, "pack": 0}, {"text": B, "pack": 0}], "black": [PROMPT]},
            {"name": "Two", "white": [{"text": C, "pack": 1}, {"text": D, "pack": 1}], "black": []},
        ],
        {"blackCards": [PROMPT], "whiteCards": CARDS, "order": ["Base"]},
        {
            "name": "Ours",
            "calls": [{"text": ["Why ", "?"]}],
            "responses": [{"text": [card]} for card in CARDS],
        },
        f"// Ours\n{{name: 'Ours: 1', calls: [[['Why ', {{}}, '?']]], /* a: b */ responses: {CARDS},}}",
    ],
    ids=["compact", "full", "older", "CrCast", "Many Decks"],
)
def test_another_games_deck_gives_its_white_cards_and_counts_its_prompts(value):
    deck = read(value)
    assert deck.cards == CARDS
    assert [str(note) for note in deck.notes] == ["Prompts left out (black cards, or cards with blanks): 1"]


@pytest.mark.parametrize("value", [[["Tea or mud", "Up or down"]], {"white": ["Tea or mud", "Up or down"]}])
def test_what_the_form_marks_as_one_card_is_never_split(value):
    assert read(value).cards == ["Tea or mud", "Up or down"]


def test_what_is_not_text_is_counted():
    deck = read([A, 7, None, True, {"text": B}, {"wrong": 1}, "x" * 121])
    assert deck.cards == [A, B]
    assert str(deck.notes[0]).endswith("1 (entry 7)")
    assert deck.notes[1].values["count"] == 3


def test_half_a_character_cannot_reach_a_card():
    assert read('["Eat a \\ud83d"]').cards == ["Eat a \ufffd"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[\n"Eat a slug"\n"Cry"\n]', "broken near line 3"),
        ('["Eat a slug", "Cr', "broken near line 1"),
        ("[“Eat a slug”, “Cry”]", "broken near line 1"),
        ('Here you are:\n["Eat a slug"]', "broken near line 1"),
        ('{"cards": ["Cry"], "cards": ["Hop"]}', "same key twice"),
        ("{cards: ['Cry'], cards: ['Hop']}", "same key twice"),
        ('[{"name": "Eat a slug", "why": "For fun"}]', "columns could hold the cards: “name”, “why”"),
        ('{"error": 1, "message": "No such deck"}', "no cards"),
        ("[]", "no cards"),
        ('{"calls": [["Why ", "?"]], "responses": []}', "Prompts left out"),
    ],
)
def test_json_that_could_be_misread_is_refused_with_the_cause(text, cause):
    with pytest.raises(DeckRefused, match=cause):
        read(text)


@pytest.mark.parametrize("key", ['"a"', "a"], ids=["JSON", "JSON5"])
def test_twenty_levels_are_read_and_more_are_refused(key):
    def nested(levels):
        return f"{{{key}:" * (levels - 1) + '["Cry"]' + "}" * (levels - 1)

    assert read(nested(20)).cards == ["Cry"]
    for levels in (21, 50_000):
        with pytest.raises(DeckRefused, match="levels is 20"):
            read(nested(levels))
