from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.decks import catalogue
from core.decks.cardset import card_set, members, nth
from core.decks.ids import FIRST_CUSTOM
from core.decks.pile import Pile
from tests.core.chance import examples

CARDS = list(range(1, 101))
OWN = list(range(FIRST_CUSTOM, FIRST_CUSTOM + 5))


@examples(30)
@given(st.sets(st.integers(1, FIRST_CUSTOM + 5000), max_size=40), st.data())
def test_a_pile_deals_each_of_its_cards_once_whatever_was_seen_and_survives_storage(cards, data):
    cards = sorted(cards)
    seen = data.draw(st.permutations(cards))[: data.draw(st.integers(0, len(cards)))]
    pile = Pile.of(cards, seen)
    assert Pile.model_validate_json(pile.model_dump_json()) == pile
    assert sorted(pile.draw(len(cards) + 1, "seed")) == cards


def test_a_set_lists_its_cards_from_either_end():
    cards = [1, 2, 64, 2001, FIRST_CUSTOM]
    assert members(card_set(cards)) == cards
    assert [nth(card_set(cards), index) for index in range(5)] == cards[::-1]


def test_any_card_is_about_as_likely_as_another_to_come_first():
    firsts = Counter(Pile.of(CARDS[:5]).draw(1, str(seed))[0] for seed in range(1000))
    assert all(150 < firsts[card] < 250 for card in CARDS[:5])


def test_discards_come_back_only_when_the_deck_is_empty_and_in_a_new_order():
    pile = Pile.of(CARDS)
    first = pile.draw(20, "seed")
    pile.discard(first)
    rest, again = pile.draw(80, "seed"), pile.draw(20, "seed")
    assert not set(rest) & set(first)
    assert sorted(again) == sorted(first)
    assert again not in (first, first[::-1])


def test_cards_seen_lately_are_drawn_last():
    assert set(Pile.of(CARDS, seen=CARDS[:30]).draw(70, "seed")) == set(CARDS[30:])


def test_when_most_cards_were_seen_the_most_recent_are_drawn_last_of_all():
    pile = Pile.of(CARDS, seen=CARDS[:90])
    assert set(pile.draw(10, "seed")) == set(CARDS[90:])
    assert set(pile.draw(40, "seed")) == set(CARDS[50:90])


def test_a_handful_of_a_groups_own_cards_turn_up_in_the_first_hands_of_a_mixed_deck():
    assert set(Pile.of([*range(1, 351), *OWN], seen=OWN).draw(20, "seed")) > set(OWN)


def test_a_groups_own_cards_do_not_crowd_out_the_others():
    own = range(FIRST_CUSTOM, FIRST_CUSTOM + 50)
    assert sum(card in own for card in Pile.of([*range(1, 351), *own]).draw(60, "seed")) < 30


@pytest.mark.parametrize("others", [["classic"], ["family"], ["classic", "party"]])
@pytest.mark.parametrize("own", [0, 50])
def test_one_card_in_five_is_from_friends_whatever_it_is_mixed_with(others, own):
    built_in = [card.id for deck in [*others, "friends"] for card in catalogue.cards(deck)]
    drawn = Pile.of([*built_in, *range(FIRST_CUSTOM, FIRST_CUSTOM + own)]).draw(200, "seed")
    decks = list(map(catalogue.deck_of, drawn))
    assert (decks.count("friends"), decks.count("custom")) == (40, own)
