"""Cards that name a player, written cards, and a new hand."""

from collections import Counter

import pytest

from core import moves
from core.decks import catalogue
from core.decks.ids import bare, is_written, named_place
from core.refusals import Reason
from core.standins.ratings import rated
from core.state.game import cards_needed
from core.state.options import HouseRule, Options, Writing
from tests.support.games import NEWCOMER, P1, P2, P3, J, every_card, started

FRIENDS = [card.id for card in catalogue.cards("friends")]
TWO = (HouseRule.TWO_FOR_ONE,)


def test_a_card_names_each_person_as_often_as_the_next_its_holder_too_and_never_a_stand_in():
    named = Counter()
    for seed in range(100):
        game = started(3, stand_ins=1, cards=FRIENDS, seed=str(seed)).game
        named.update(
            (seat.id, game.seats[named_place(card)].id) for seat in game.seats[:3] for card in seat.hand
        )
    assert set(named) == {(holder, name) for holder in (J, P1, P2) for name in (J, P1, P2)}
    assert 160 < min(named.values()) <= max(named.values()) < 240


def test_the_name_stays_while_people_come_and_go_and_the_card_is_the_same_card_whoever_it_names():
    table = started(cards=FRIENDS)
    hand = table.seat(P1).hand
    assert table.leave(P3).join(NEWCOMER).seat(P1).hand == hand
    assert [rated(card) for card in hand] == [catalogue.card(bare(card)).rating for card in hand]
    assert every_card(table.finish_round().game) == sorted(FRIENDS)


@pytest.mark.parametrize(
    ("decks", "allowed"), [(("classic", "friends"), Writing.GAME), (("family", "custom"), Writing.NONE)]
)
def test_writing_is_on_by_default_only_beside_an_adult_deck(decks, allowed):
    assert Options(decks=decks).written_cards is allowed


def test_a_written_card_is_a_candidate_that_scores_like_any_other_and_leaves_hand_and_pile_as_they_were():
    table = started().until("h")
    hand, cards = table.seat(P1).hand, every_card(table.game)
    reveal = table.write(P1).score_round({P1: "A", P2: "A", P3: "B"})
    assert (is_written(reveal.b[0].card), reveal.result.points_of(P1)) == (True, 2)
    assert (table.seat(P1).hand, every_card(table.game)) == (hand, cards)


@pytest.mark.parametrize(("writing", "again"), [(Writing.GAME, False), (Writing.ROUND, True)])
def test_the_setting_says_whether_they_may_write_in_the_next_round(writing, again):
    table = started(writing=writing).until("h").write(P2).finish_round().until("h")
    assert table.game.may_write(table.seat(P2)) is again


def test_under_two_for_one_one_of_the_two_may_be_written_and_taking_it_back_uses_nothing_up():
    table = started(rules=TWO).until("h").write(P2)
    assert table.refusal(moves.HandInWritten(P2, 1)).reason is Reason.WRITING_USED
    table.do(moves.TakeBack(P2, 1, "h")).pick(P2, 0).write(P2).until("b")
    assert sum(map(is_written, table.view.candidates)) == 1


def test_writing_is_for_pickers_on_the_hand_in_turn_until_it_is_stopped():
    table = started()
    assert table.refusal(moves.HandInWritten(J, 1)).reason is Reason.TURN_OVER
    assert table.until("h").refusal(moves.HandInWritten(J, 1)).reason is Reason.NOT_YOUR_TURN
    assert table.pick(P1, 0).refusal(moves.HandInWritten(P1, 1)).reason is Reason.CARD_IS_FINAL
    assert table.do(moves.StopWriting()).refusal(moves.HandInWritten(P2, 1)).reason is Reason.NO_WRITING


@pytest.mark.parametrize(("phase", "who"), [("a", J), ("h", P1)])
def test_a_new_hand_is_six_other_cards_once_a_game(phase, who):
    table = started(cards=cards_needed(4) + 2).until(phase)
    old, cards = table.seat(who).hand, every_card(table.game)
    new = table.new_hand(who).seat(who).hand
    assert (len(new), set(new) & set(old), every_card(table.game)) == (6, set(), cards)
    assert table.refusal(moves.Pick(who, 1, phase, 0)).reason is Reason.OLD_HAND
    assert table.refusal(moves.NewHand(who, 1, phase)).reason is Reason.NEW_HAND_USED


def test_a_new_hand_is_refused_after_a_first_pick_or_from_a_deck_too_small_and_is_not_used_up():
    table = started(rules=TWO).until("h").pick(P1, 0)
    assert table.refusal(moves.NewHand(P1, 1, "h")).reason is Reason.NEW_HAND_TOO_LATE
    small = started(cards=cards_needed(4) + 1)
    assert small.refusal(moves.NewHand(J, 1, "a")).reason is Reason.DECK_TOO_SMALL
