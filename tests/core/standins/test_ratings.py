import pytest

from core.decks import catalogue
from core.decks.ids import FIRST_CUSTOM
from core.standins.ratings import MOST_VOTERS, lesson, rated
from core.state.reveal import Result, Reveal, Verdict
from core.state.round import Candidate, Vote

A, B = 1, 2


def shifts(people, stand_ins="", ratings=None, a=(A,), b=(B,)):
    """The votes are strings of sides, such as "AAB"."""
    seats = [*enumerate(people, 1), *((-number, side) for number, side in enumerate(stand_ins, 1))]
    reveal = Reveal(
        number=1,
        judge=99,
        a=a,
        b=[Candidate(card=card, owner=None) for card in b],
        votes={seat: Vote(side=side) for seat, side in seats},
        abstained=[],
        questions=0,
        result=Result(verdict=Verdict.SPLIT, points=[], lost_doubledowns=[], drinks=[]),
        totals={},
        went_away=[],
    )
    return lesson(reveal, lambda card: (ratings or {}).get(card, 5))


def test_a_built_in_card_has_its_decks_rating_and_a_groups_own_starts_in_the_middle():
    card = catalogue.cards("party")[0]
    assert (rated(card.id), rated(FIRST_CUSTOM)) == (card.rating, catalogue.MIDDLING)


def test_the_card_that_people_shun_rises_and_the_other_falls_as_far():
    moved = shifts("AAAB")
    assert moved[B] == -moved[A] > 0


def test_a_vote_that_the_ratings_foresaw_moves_nothing():
    assert shifts("AB") == {A: 0, B: 0}


def test_an_upset_moves_the_ratings_further_than_an_expected_result():
    ratings = {A: 4, B: 6}
    assert shifts("BBB", ratings=ratings)[A] > 3 * shifts("AAA", ratings=ratings)[B] > 0


def test_stand_ins_votes_teach_nothing():
    assert shifts("", stand_ins="AAA") == {}
    assert shifts("AAB", stand_ins="BBB") == shifts("AAB")


def test_more_voters_teach_more_up_to_a_limit():
    assert shifts("A")[B] < shifts("AAA")[B] < shifts("A" * MOST_VOTERS)[B] == shifts("A" * 23)[B]


def test_a_pair_shares_its_lesson():
    half = shifts("AA")[B] / 2
    assert shifts("AA", a=(1, 2), b=(3, 4)) == pytest.approx({1: -half, 2: -half, 3: half, 4: half})


def test_the_same_vote_again_and_again_settles_on_the_gap_that_explains_it():
    ratings = {A: 5, B: 5}
    for _ in range(30):
        for card, shift in shifts("AAAB", ratings=ratings).items():
            ratings[card] += shift
    assert ratings[B] - ratings[A] == pytest.approx(1.1, abs=0.01)  # Odds of 3 to 1.
