import re

import pytest

from core.visibility import public_game
from handlers.courier.calls import retire
from handlers.storage.chats import RecentUpdates
from handlers.storage.ledger import Ledger
from handlers.updates.context import as_command
from infra.store import sqlite
from infra.store.base import ABSENT, Write
from tests.faults.players import Crowd
from tests.faults.rig import Rig
from tests.faults.simulation import ODDS, play, play_out

SHARES = 4


def test_games_under_every_fault_keep_every_promise():
    counts = [play(seed) for seed in range(20)]
    met = [*ODDS, "conflict", "old_server", "ephemeral_messages", "audience_votes", "written_cards"]
    assert [each for each in met if not any(game[each] for game in counts)] == []


def test_a_seed_replays_exactly():
    assert play(3) == play(3)


def short_game(seed, crash_at=None):
    with Rig(0, crash_at=crash_at) as rig:
        game = play_out(rig, Crowd(rig, 2, "3 untimed", stand_ins=1, think=0.5, seed=seed, in_group=0.5))
        return game.rounds_played, rig.counts["crash_points"], rig.counts["crash"]


@pytest.mark.parametrize("share", range(SHARES))
def test_a_game_survives_a_crash_at_each_point_between_two_side_effects(share):
    games = ((seed, *short_game(seed)) for seed in range(20))
    seed, points = next((seed, points) for seed, rounds, points, _ in games if rounds == 2)
    for point in range(share, points, SHARES):
        try:
            assert short_game(seed, point)[2] == 1
        except AssertionError as failure:
            failure.add_note(f"After a crash at point {point} of {points}")
            raise


def fails(broken_promise):
    """One fault can break several promises, so a game that fails in another way is passed over."""
    for seed in range(40):
        try:
            play(seed)
        except AssertionError as failure:
            if re.search(broken_promise, str(failure)):
                rerun = failure.__notes__[0]
                break
    else:
        pytest.fail(f"No game failed with: {broken_promise}")
    assert f"make faults ARGS='--seed {seed}'" in rerun


def test_it_fails_without_the_version_check(monkeypatch):
    apply = sqlite._apply

    def regardless(db, write):
        row = db.execute(
            "SELECT version FROM items WHERE partition = ? AND key = ?", (write.partition, write.key)
        )
        [current] = row.fetchone() or [ABSENT]
        apply(db, Write(write.partition, write.key, write.body, current, write.expires))

    monkeypatch.setattr(sqlite, "_apply", regardless)
    fails("A clean replay differs|A card is lost")


def test_it_fails_without_the_repeat_check(monkeypatch):
    monkeypatch.setattr(RecentUpdates, "__contains__", lambda *_: False)
    fails("An update counted twice")


def test_it_fails_without_the_ledger(monkeypatch):
    monkeypatch.setattr(Ledger, "parse", lambda _: Ledger())
    fails("A screen is out of date")


def test_it_fails_if_the_board_shows_a_card_in_a_hand(monkeypatch):
    hands = []  # The board's view has no hand, so one has to be smuggled in.

    def leaky(game):
        hands.extend(card for seat in game.seats for card in seat.hand)
        return public_game(game)

    monkeypatch.setattr("handlers.games.drawing.public_game", leaky)
    monkeypatch.setattr("handlers.views.board.absent", lambda view: view.card(hands[-1]))
    fails("A secret leaked: a hand")


def test_it_fails_if_whatever_a_voter_types_is_taken_for_a_question(monkeypatch):
    def eagerly(context, groups, replying):
        return as_command(context, "ask") if groups else None

    monkeypatch.setattr("handlers.updates.actions.typed_text._asked_for", eagerly)
    fails("Something was published")


def test_it_fails_if_a_reminder_is_left_in_the_chat(monkeypatch):
    def forgetting(state, keys):
        retire(state, [key for key in keys if not key.endswith("!")])

    monkeypatch.setattr("handlers.courier.calls.retire", forgetting)
    with Rig(0) as rig, pytest.raises(AssertionError, match="A message still waits"):
        play_out(rig, Crowd(rig, 3, "3", think=200))
