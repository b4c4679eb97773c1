"""Votes on the board: the players', and the audience's."""

import pytest

from tests.bench.counts import spied
from tests.support.party import Party
from tests.support.runtimes import DynamoWorld
from tests.support.world import World


def watchers(party, count):
    return [party.world.telegram.person(f"Watcher {number}") for number in range(count)]


def test_the_vote_opens_at_the_bottom_without_a_sound_and_the_old_board_goes(party):
    before = party.start().play_until("b").board
    party.say(party.admin, "Hurry up")
    board = party.play_until("v").board
    assert (party.chat.messages[-1], board.rings, before.deleted) == (board, False, True)
    assert board.labels[:4] == ["A", "B", "A ×2", "B ×2"]
    assert [button.style for button in board.buttons[:2]] == ["primary", "success"]
    for text in (board.text, party.turn(party.pickers[0]).text):
        assert "honestly" in text
        assert "Doubledown" in text


def test_a_vote_there_and_one_in_private_are_the_same_vote(party):
    first, second, third = party.start().play_until("v").pickers
    assert party.tap(first, "B ×2").text == "Your vote: B ×2"
    assert "Your vote: B ×2" in party.turn(first).text
    party.play(first, "A")
    party.play(second, "A")
    assert party.board.marked("text_mention") == [third.name]
    party.tap(second, "B")
    party.tap(third, "B")
    assert {seat: vote.side for seat, vote in party.game.last.votes.items()} == {
        first.id: "A",
        second.id: "B",
        third.id: "B",
    }


def test_the_audience_is_counted_once_each_by_its_last_vote_and_never_named(world, party):
    ann, bob, cy = audience = watchers(party.start().play_until("v"), 3)
    for watcher, label in ((ann, "A"), (ann, "A"), (bob, "A"), (bob, "B"), (cy, "B ×2")):
        assert f"You voted {label[0]} with the audience" in party.tap(watcher, label).text
    assert "You are the judge" in party.tap(party.judge, "A").text
    board, picker = party.board, party.pickers[0]

    reveal = party.vote("A", "A", "A")
    assert "Unanimous for A" in reveal.text
    assert all(
        "Audience: 1 for A, 2 for B" in text for text in (reveal.text, picker.chat.find("Unanimous").text)
    )
    assert not [
        each for each in audience if str(each.id) in world.everything_stored() or each.name in reveal.text
    ]
    assert party.tap(ann, "B", board).text.startswith("That round is over.")
    assert "Audience" not in party.vote("A", "A", "A").text


def test_a_late_joiner_votes_with_the_audience_until_they_are_dealt_in(party):
    party.start().play_until("v").tap(zed := party.newcomer("Zed"), "Join")
    party.tap(zed, "B")
    assert "Audience: 0 for A, 1 for B" in party.vote("A", "A", "A").text


def test_only_the_board_takes_an_audiences_vote(party):
    data, zed = party.start().play_until("v").board.button("A").data, party.newcomer("Zed")
    tap = zed.tap_data(zed.chat.last, data)
    party.look()
    assert "not in this game" in tap.text


@pytest.mark.parametrize(("store", "size"), [(World, 200), (DynamoWorld, 20)])
def test_a_crowd_touches_neither_the_game_nor_the_courier_nor_the_group(make_world, store, size):
    world = make_world(store)
    party = Party(world, 3).start().play_until("v")
    board, calls = party.board, len(world.telegram.calls)
    for number, watcher in enumerate(watchers(party, size)):
        watcher.tap(board, "AAAB"[number % 4])
    with spied(world) as spy:
        world.take_updates()

    assert [name for name, *_ in spy.method_calls] == ["store.get", "store.commit"] * size
    writes = [write for call in spy.store.commit.call_args_list for write in call.args[0]]
    assert (
        len({write.key for write in writes if write.expected is None and write.expires})
        == len(writes)
        == size
    )
    assert {call.method for call in world.telegram.calls[calls:]} == {"answerCallbackQuery"}
    assert f"Audience: {size * 3 // 4} for A, {size // 4} for B" in party.vote("A", "B").text


def test_a_question_is_asked_and_answered_by_replying_to_the_board(party):
    asker, talker, _ = party.start().play_until("v").pickers
    party.say(talker, "Does it hurt?", reply_to=party.board)
    assert "Reply to the board" in party.tap(asker, "Ask the judge").text
    party.say(asker, "For how long?", reply_to=party.board)
    assert f"{party.judge.name}, reply to this message" in party.board.text

    party.say(party.judge, "For ever", reply_to=party.board)
    assert (party.questions, "reply to this" in party.board.text) == ([("For how long?", "For ever")], False)


def test_a_vote_typed_in_reply_to_the_board_is_not_counted_and_they_are_told_until_the_vote_ends(party):
    voter = party.start().play_until("v").pickers[0]
    nudge = party.say(voter, "B", reply_to=party.board)
    assert ("does not count" in nudge.text, party.vote_of(voter)) == (True, None)
    party.vote("A", "A", "A")
    assert nudge.deleted


def test_the_candidates_that_were_passed_over_are_a_tap_away_below_the_dilemma(party):
    board = party.start().play_until("v").board
    [quote] = board.marked("expandable_blockquote")
    assert (board.text.endswith(quote), quote.count("•")) == (True, 2)
