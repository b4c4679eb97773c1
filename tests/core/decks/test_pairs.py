from collections import Counter

import pytest

from core.decks import catalogue, pairs


def test_there_are_three_hundred_and_a_third_are_for_all_ages():
    assert len(pairs.on_offer(adult=True)) == 300
    assert len(pairs.on_offer(adult=False)) == 100


def test_each_is_two_live_cards_of_like_dread_that_name_nobody():
    offered = pairs.on_offer(adult=True)
    for pair in offered:
        a, b = map(catalogue.card, pair.cards)
        assert not any(card.retired or "{" in card.text for card in (a, b)), pair
        assert round(abs(a.rating - b.rating), 1) <= 1, pair
    assert len({frozenset(pair.cards) for pair in offered if len(set(pair.cards)) == 2}) == len(offered)
    assert max(Counter(card for pair in offered for card in pair.cards).values()) <= 2


@pytest.mark.parametrize(("adult", "count"), [(False, 100), (True, 300)])
def test_none_comes_twice_until_all_have(adult, count):
    met, drawn = 0, []
    for chance in range(2 * count):
        pair, met = pairs.draw(met, chance * 7919, adult=adult)
        drawn.append(pair)
    assert len(set(drawn[:count])) == len(set(drawn[count:])) == count
    assert [pair.adult for pair in drawn[: count - 100]] == [True] * (count - 100)


def test_going_through_the_family_pairs_does_not_forget_the_others():
    first, met = pairs.draw(0, 0, adult=True)
    for chance in range(101):
        _, met = pairs.draw(met, chance, adult=False)
    assert pairs.draw(met, 0, adult=True)[0] != first


@pytest.mark.parametrize(
    "text",
    ["1 | family 4", "1 | nowhere 4 | family 5", "x | family 4 | family 5", "1|family 4|family 5\n" * 2],
)
def test_a_mistake_in_the_file_quotes_its_line(text):
    with pytest.raises(ValueError, match=r"family \d"):
        pairs.parse(text)


def test_a_retired_pair_stays_readable():
    assert pairs.parse("7 | family 4 | party 5 | retired")[7] == pairs.Pair(7, (2004, 4005), retired=True)
