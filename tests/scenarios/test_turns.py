import re

from tests.support.party import Party, counts_down_to


def listed(message):
    return [card.removesuffix(" ✅") for card in re.findall(r"^\d+\. (.+)$", message.text, re.M)]


def test_a_round_as_its_players_see_it(party):
    judge, (first, second, third) = party.start().judge, party.pickers

    turn = party.turn(judge)
    a = listed(turn)[2]
    assert turn.labels == ["1", "2", "3", "4", "5", "6", "Top of deck", "New hand"]
    party.tap(judge, "3", turn)
    assert (a in turn.text, turn.buttons) == (True, [])
    assert a in party.board.text

    b = listed(party.turn(first))[0]
    party.play(first, "1")
    assert b not in party.board.text
    assert party.board.text.count("Waiting for cards from") == 1
    assert first.name not in party.board.text.partition("Waiting")[2]
    party.play(second)
    party.play(third)

    assert listed(party.board) == listed(party.turn(judge))
    party.play(judge, str(listed(party.board).index(b) + 1))
    ballot = party.turn(first)
    assert ballot.labels == ["A", "B", "A ×2", "B ×2", "Ask the judge"]

    reveal = party.vote("B ×2", "A", "A")
    assert f"B was handed in by {first.name}" in reveal.text
    assert f"+1 {first.name} · card B, minority, Doubledown lost" in reveal.text
    assert f"+1 {second.name}, {third.name} · majority" in reveal.text
    assert (ballot.buttons, "A split" in ballot.text) == ([], True)

    assert party.turn(party.judge).text.startswith("Last round: +1")
    party.play_until("v").vote("A", "A", "A")
    while first is party.judge:
        party.vote("A", "A", "A")
    assert party.play_until("v").turn(first).labels == ["A", "B", "Ask the judge"]


def test_a_vote_can_change_until_the_last_is_in_but_a_card_is_final(party):
    first = party.start().play_until("h").pickers[0]
    hand = party.turn(first)
    second_card = hand.button("2").data
    party.tap(first, "1", hand)
    tap = first.tap_data(hand, second_card)
    party.world.settle()
    assert "final" in tap.text

    party.play_until("v").play(first, "B ×2")
    party.vote("A", "A", "A")
    assert party.game.last.votes[first.id].model_dump() == {"side": "A", "doubled": False}


def test_an_earlier_vote_that_arrives_late_does_not_replace_a_later_one(world, party):
    voter = party.start().play_until("v").pickers[0]
    taps = [voter.tap(party.turn(voter), side) for side in "AB"]
    for update in reversed(world.telegram.take_updates()):
        world.receive(update)
    world.settle()

    assert "Your vote: B" in party.turn(voter).text
    assert "later tap" in taps[0].text


def test_a_button_from_the_last_round_or_the_last_game_changes_nothing(world, party):
    def tap_old_button():
        before, tap = party.game, player.tap_data(turn, data)
        world.settle()
        assert (tap.text.partition(".")[0], party.game) == ("That round is over", before)

    player = party.start().play_until("h").pickers[-1]
    turn = party.turn(player)
    data = turn.button("1").data
    party.vote("A", "A", "A")
    party.play_until("h")
    tap_old_button()

    party.say(party.host, "/endgame")
    tap_old_button()
    party.start().play_until("h")
    tap_old_button()


def test_someone_elses_button_is_refused_with_the_reason(party):
    turn, before = party.turn(party.start().judge), party.game
    picker, stranger = party.pickers[0], party.newcomer("Zed")
    taps = [person.tap_data(person.chat.last, turn.button("1").data) for person in (picker, stranger)]
    party.world.settle()

    assert [tap.text for tap in taps] == [
        "It is not your turn. The board shows who is playing.",
        "You are not in this game. Tap Join first.",
    ]
    assert party.game == before


def test_two_copies_of_a_hand_hand_in_one_card_and_both_lose_their_buttons(party):
    picker = party.start().play_until("h").pickers[0]
    first, second = party.turn(picker), party.tell(picker, "/hand")
    card = listed(first)[0]

    picker.tap(first, "1")
    picker.tap(second, "2")
    party.world.settle()

    assert len(party.game.picks(picker.id)) == 1
    assert [(card in copy.text, copy.buttons) for copy in (first, second)] == [(True, [])] * 2
    assert "not your turn" in party.tell(picker, "/hand").text


def test_two_for_one_takes_two_taps_and_the_first_can_be_taken_back(party):
    judge = party.start("two-for-one").judge
    turn = party.turn(judge)
    hand = listed(turn)

    party.tap(judge, "1", turn)
    second_from_deck = turn.button("Top of deck").data
    party.tap(judge, "Take back", turn)
    judge.tap_data(turn, second_from_deck)
    party.world.settle()
    assert not party.game.picks(judge.id)
    deck = turn.button("Top of deck").data
    for _ in range(2):
        judge.tap_data(turn, deck)
    party.world.settle()
    assert party.step == "1a"
    party.tap(judge, "4", turn)

    assert party.step == "1h"
    assert [card for card in hand if card in party.board.text] == [hand[3]]


def test_the_reveal_says_which_rule_gave_which_point_and_who_drinks(world):
    party = Party(world, 5).start("super-judge one-shot drink-up lucky-draw").play_until("v")
    judge, owner = party.judge, party.person(party.game.round.phase.b[0].owner)
    loner = next(picker for picker in party.pickers if picker is not owner)

    reveal = party.vote(*("B" if picker is loner else "A" for picker in party.pickers))

    assert f"+1 {judge.name} · Super Judge" in reveal.text
    assert f"drinks for One Shot: {loner.name}\n🥤 Who drinks for Drink Up: {loner.name}\n" in reveal.text
    rules = party.say(loner, "/rules").text
    assert ("Lucky Draw" in rules, "Two-for-One" in rules) == (True, False)


def test_under_odds_for_even_the_judge_gets_a_ballot_without_a_doubledown(party):
    judge = party.start("odds-for-even").judge
    party.vote("A", "A", "B")
    assert party.turn(judge).labels == ["A", "B"]

    party.play(judge, "B")
    assert f"+3 {judge.name} · judged a tie, voted under Odds for Even" in party.reveals[0].text


def test_the_board_names_who_is_awaited_and_shows_the_deadline_without_more_edits(world, party):
    first, second, third = party.start().play_until("v").pickers
    party.play(second, "A")
    assert f"votes from {first.name}, {third.name}\n⏳ Time is up at 12:02:00 UTC" in party.board.text
    assert counts_down_to(party.board) == world.time + 120

    edits = party.board.edits
    world.wait(119)
    assert party.board.edits == edits
    assert ["Time is running out" in p.chat.last.text for p in (first, second, third)] == [True, False, True]


def test_the_last_vote_and_the_deadline_together_end_the_phase_once(world, party):
    last = party.start("fast").play_until("v").pickers[-1]
    party.vote("A", "A")
    world.queue.timers *= 2
    world.time += 45

    assert party.play(last, "B").text.startswith("That round is over.")
    assert (len(party.reveals), party.step) == (1, "2a")
    world.wait(29)
    assert party.step == "2a"


def test_after_an_hour_down_one_phase_times_out_and_old_taps_are_refused_quietly(world, party):
    party.start().play_until("h")
    for picker in party.pickers:
        picker.tap(party.turn(picker), "1")
    world.time += 3600
    world.settle()

    assert (party.step, party.reveals) == ("1v", [])
    assert party.game.round.wait.deadline == world.time + 120


def test_the_discards_are_reshuffled_when_the_deck_runs_out(world):
    party = Party(world, 3)
    for number in range(22):
        party.say(party.host, f"/addcard Suffer fate {number}")
    party.start("50 custom")

    for _ in range(4):
        party.vote("A", "B")
        hands = [card for seat in party.game.seats for card in seat.hand]
        assert len(set(hands)) == len(hands) == 18
    assert party.game.pile.drawn > 22
