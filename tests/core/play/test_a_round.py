"""The steps of a round, and the moves that are refused in them."""

import pytest

from core import moves
from core.decks.cardset import members
from core.refusals import Reason
from core.state.game import Ending
from core.state.options import HouseRule
from core.visibility import seat_view
from tests.support.games import NEWCOMER, P1, P2, P3, J, lobby, started

ODDS_FOR_EVEN = (HouseRule.ODDS_FOR_EVEN,)
TWO_FOR_ONE = (HouseRule.TWO_FOR_ONE,)


def test_everyone_starts_with_six_cards_a_doubledown_and_no_points():
    assert [(len(s.hand), s.doubledown, s.score) for s in started().game.seats] == [(6, True, 0)] * 4


def test_the_judge_plays_a_from_the_hand():
    table = started()
    card = table.seat(J).hand[4]
    assert table.pick(J, 4).view.a == (card,)
    assert card not in table.seat(J).hand


def test_the_judge_plays_a_from_the_top_of_the_deck():
    table = started()
    hand, deck = table.seat(J).hand, members(table.game.pile.stock)
    assert table.do(moves.PickTopOfDeck(J, 1)).view.a[0] in deck
    assert table.seat(J).hand == hand


def test_under_lucky_draw_a_comes_from_the_deck_without_asking():
    table = started(rules=(HouseRule.LUCKY_DRAW,))
    assert (table.phase, len(table.view.a), len(table.seat(J).hand)) == ("h", 1, 6)


def test_candidates_appear_only_once_all_are_in():
    table = started().until("h")
    cards = {table.seat(picker).hand[2] for picker in (P1, P2, P3)}
    assert table.pick(P1, 2).pick(P2, 2).view.candidates == ()
    assert set(table.pick(P3, 2).view.candidates) == cards


def test_candidates_are_in_random_order():
    def place_of_p1s_card(seed):
        table = started(seed=seed).until("b")
        return table.view.candidates.index(*seat_view(table.game, P1).handed_in)

    assert {place_of_p1s_card(str(seed)) for seed in range(20)} == {0, 1, 2}


def test_a_card_handed_in_is_final():
    table = started().until("h").pick(P1, 0)
    assert table.refusal(moves.Pick(P1, 1, "h", 1)).reason is Reason.CARD_IS_FINAL
    assert table.refusal(moves.TakeBack(P1, 1, "h")).reason is Reason.CARD_IS_FINAL


def test_a_vote_can_be_changed_until_the_last_is_in():
    table = started().until("v").vote({P1: "A*", P2: "A"}).vote({P1: "B"}).vote({P3: "A"})
    assert table.game.last.voters("B") == [P1]
    assert table.seat(P1).doubledown
    assert table.refusal(moves.CastVote(P1, 1, "A")).reason is Reason.ROUND_OVER


def test_no_point_is_settled_before_the_reveal():
    assert set(started().until("v").vote({P1: "A", P2: "A"}).scores.values()) == {0}


def test_a_reveal_names_the_owner_of_b_and_no_unchosen_card():
    table = started().until("b")
    (card,) = seat_view(table.game, P2).handed_in
    reveal = table.score_round({P1: "A", P2: "A", P3: "A"}, b=[P2])
    assert [(b.card, b.owner) for b in reveal.b] == [(card, P2)]


def test_after_a_round_its_cards_are_discarded_and_hands_refill():
    table = started().until("v")
    played = table.view.a + table.view.candidates
    table.finish_round()
    assert members(table.game.pile.discards) == sorted(played)
    assert [len(seat.hand) for seat in table.game.seats] == [6] * 4


def test_the_next_seat_judges():
    table = started(3)
    assert [table.finish_round().judge for _ in range(4)] == [P1, P2, J, P1]


def test_a_lost_doubledown_is_gone_for_the_rest_of_the_game():
    table = started()
    table.score_round({P1: "A", P2: "A", P3: "B*"})
    table.until("v")
    assert table.refusal(moves.CastVote(P3, 2, "A", doubled=True)).reason is Reason.NO_DOUBLEDOWN


def test_a_doubledown_that_won_can_be_played_again():
    table = started()
    table.score_round({P1: "A", P2: "A", P3: "A*"})
    assert table.score_round({J: "A", P2: "A", P3: "A*"}, b=[J]).totals[P3] == 4


@pytest.mark.parametrize(("people", "judge_votes"), [(3, False), (4, True), (5, False), (6, True)])
def test_under_odds_for_even_the_judge_votes_when_the_pickers_are_odd(people, judge_votes):
    assert (J in started(people, rules=ODDS_FOR_EVEN).until("v").awaited) == judge_votes


def test_odds_for_even_counts_the_pickers_when_the_vote_opens():
    assert J in started(5, rules=ODDS_FOR_EVEN).until("b").leave(P3).until("v").awaited
    assert J not in started(5, rules=ODDS_FOR_EVEN).until("v").leave(P3).awaited
    assert J in started(4, rules=ODDS_FOR_EVEN).until("v").leave(P3).awaited


def test_a_judge_who_votes_cannot_double():
    table = started(rules=ODDS_FOR_EVEN).until("v")
    assert table.refusal(moves.CastVote(J, 1, "A", doubled=True)).reason is Reason.JUDGE_CANNOT_DOUBLE


@pytest.mark.parametrize(("from_hand", "from_deck"), [(2, 0), (1, 1), (0, 2)])
def test_under_two_for_one_each_a_card_may_come_from_hand_or_deck(from_hand, from_deck):
    table = started(rules=TWO_FOR_ONE)
    hand = table.seat(J).hand
    for nth in range(from_deck):
        table.do(moves.PickTopOfDeck(J, 1, nth))
    table.pick(J, *range(from_hand))
    assert sorted(card in hand for card in table.view.a) == [False] * from_deck + [True] * from_hand


def test_under_two_for_one_the_first_card_can_be_taken_back_until_the_second_is_in():
    table = started(rules=TWO_FOR_ONE).until("h")
    hand = table.seat(P1).hand
    table.pick(P1, 0).do(moves.TakeBack(P1, 1, "h")).pick(P1, 3, 4)
    assert table.refusal(moves.TakeBack(P1, 1, "h")).reason is Reason.CARD_IS_FINAL
    assert set(seat_view(table.until("b").game, P1).handed_in) == {hand[3], hand[4]}


@pytest.mark.parametrize("move", [moves.Pick(J, 1, "a", 0), moves.PickTopOfDeck(J, 1, 0)])
def test_under_two_for_one_a_double_tap_plays_one_card(move):
    assert len(started(rules=TWO_FOR_ONE).do(move).do(move).game.picks(J)) == 1


@pytest.mark.parametrize(
    ("phase", "move", "reason"),
    [
        ("a", moves.Pick(P1, 1, "a", 0), Reason.NOT_YOUR_TURN),
        ("a", moves.PickTopOfDeck(P1, 1), Reason.NOT_YOUR_TURN),
        ("a", moves.Pick(NEWCOMER, 1, "a", 0), Reason.NOT_PLAYING),
        ("a", moves.Pick(J, 1, "a", 6), Reason.NO_SUCH_CARD),
        ("a", moves.Pick(J, 1, "a", -1), Reason.NO_SUCH_CARD),
        ("a", moves.Pick(J, 2, "a", 0), Reason.ROUND_OVER),
        ("h", moves.Pick(J, 1, "a", 0), Reason.TURN_OVER),
        ("h", moves.PickTopOfDeck(J, 1), Reason.TURN_OVER),
        ("h", moves.Pick(J, 1, "h", 0), Reason.NOT_YOUR_TURN),
        ("b", moves.Pick(P1, 1, "b", 0), Reason.NOT_YOUR_TURN),
        ("b", moves.Pick(J, 1, "b", 3), Reason.NO_SUCH_CARD),
        ("b", moves.CastVote(P1, 1, "A"), Reason.NOT_VOTING),
        ("v", moves.CastVote(J, 1, "A"), Reason.NOT_YOUR_TURN),
        ("v", moves.CastVote(NEWCOMER, 1, "A"), Reason.NOT_PLAYING),
        ("v", moves.Pick(P1, 1, "v", 0), Reason.NO_SUCH_CARD),
    ],
)
def test_a_move_that_is_stale_or_out_of_turn_is_refused_with_its_reason(phase, move, reason):
    assert started().until(phase).refusal(move).reason is reason


def test_no_turn_is_played_in_a_lobby():
    assert lobby().refusal(moves.Pick(J, 1, "a", 0)).reason is Reason.NOT_STARTED


def test_the_first_to_the_target_wins():
    table = started().give_scores({P2: 14, P3: 13}).until("b").pick_b(P1).finish_round()
    assert (table.game.ending, table.game.winner, table.game.round) == (Ending.WON, P2, None)
    assert table.refusal(moves.Join(NEWCOMER, "Late")).reason is Reason.GAME_OVER


def test_when_two_pass_the_target_the_higher_wins():
    table = started(target=5).give_scores({P2: 4, P3: 4})
    table.score_round({P1: "A", P2: "A", P3: "A*"})
    assert table.game.winner == P3


def test_when_the_lead_is_shared_play_goes_on():
    table = started().give_scores({P2: 14, P3: 14})
    table.score_round({P1: "A", P2: "A", P3: "A"})
    assert (table.game.winner, table.number) == (None, 2)
    table.score_round({J: "A", P2: "A", P3: "B"}, b=[J])
    assert table.game.winner == P2


def test_only_an_active_player_can_win_or_block_a_win():
    table = started(5).give_scores({P2: 13, P3: 20}).block(P3)
    table.score_round({P1: "A", P2: "A"})
    assert table.game.winner is None
    table.score_round({J: "A", P2: "A"}, b=[J])
    assert table.game.winner == P2
