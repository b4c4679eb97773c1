"""Changing a secret changes no text or button in the group, or in anybody else's private chat."""

from random import Random
from types import SimpleNamespace
from typing import get_args, get_type_hints

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.decks.pile import Pile
from core.state.game import Game, Seat
from core.state.options import HouseRule
from core.state.round import HandingIn, PickingB, PlayingA, Round, Voting
from core.visibility import SeatView
from handlers.games.drawing import game_view, screens_of
from handlers.services import Services
from handlers.storage.chats import Group
from handlers.storage.decks import SnapshotPage, WrittenCard
from handlers.storage.identity import Identity
from handlers.storage.ledger import Ledger
from handlers.storage.match import Match, Player
from handlers.storage.unit_of_work import UnitOfWork
from handlers.views import finale, reveal
from handlers.views.game_view import GameView
from tests.core.chance import examples, new_tables, states, twins
from tests.support.games import NOON, P1, P2, P3, J, started

GROUP = -1000
OWN_CARDS = SnapshotPage(cards=[f"Let {{player}} have jar {number}" for number in range(100)])


def stored(game):
    """A unit of work that has the game in it, and its group."""
    services = Services(SimpleNamespace(get=lambda *_: None, count=lambda *_: 0), None, lambda: NOON)
    players = {seat.id: Player(language="en") for seat in game.seats if seat.id > 0}
    uow = UnitOfWork(services)
    uow.identity.replace(Identity(id=1, username="poison_bot"))
    match = Match(game=game, opened_by=game.host, players=players)
    group = Group(id=GROUP, chat=GROUP, title="Friends", match=match)
    uow.snapshot_pages.put(OWN_CARDS, group.lane, game.id, 0)
    for number in range(game.written):
        uow.written_cards.put(WrittenCard(text=f"Written card {number}"), group.lane, game.id, number)
    return uow, group


def chats(game):
    found = {}
    for screen in screens_of(*stored(game), Ledger()):
        found.setdefault(screen.destination.id, []).append(screen)
    return found


def differing(one, other):
    return {chat for chat in one.keys() | other.keys() if one.get(chat) != other.get(chat)}


@examples(8)
@given(new_tables(sizes=(3, 4, 5)), st.integers())
def test_a_secret_changes_no_chat_but_its_owners(table, seed):
    for game in states(table, Random(seed), 16):
        shown = chats(game)
        for kind, owners, twin in twins(game):
            assert differing(shown, chats(twin)) <= owners, kind


@pytest.mark.parametrize("rules", [(), (HouseRule.TWO_FOR_ONE, HouseRule.ODDS_FOR_EVEN)])
def test_every_kind_of_secret_does_show_in_its_owners_chat(rules):
    told = set()
    for game in states(started(rules=rules), Random(1), 14):
        shown = chats(game)
        told |= {kind for kind, owners, twin in twins(game) if differing(shown, chats(twin)) == owners}
    assert told == {"hand", "new hand", "card handed in", "card written", "vote", "Doubledown", "owner"}


def test_a_written_candidate_looks_like_any_other_whoever_wrote_it():
    def group_sees(writer):
        table = started().until("h")
        for picker in (P1, P2, P3):
            table.seat(picker).hand[0] = 301 if picker == min({P1, P2, P3} - {writer}) else 302
        return chats(table.write(writer).until("b").game)[GROUP]

    assert group_sees(P1) == group_sees(P3)


def test_who_handed_in_an_unchosen_card_is_not_shown_at_the_reveal_or_the_end():
    one, other = (started(target=3).give_scores({P1: 2}).until("h") for _ in range(2))
    other.seat(P2).hand, other.seat(P3).hand = other.seat(P3).hand, other.seat(P2).hand
    shown = []
    for table in (one, other):
        last, ended = (
            table.score_round({P1: "A", P2: "A", P3: "B"}),
            game_view(*stored(table.game), table.game),
        )
        private = chats(table.game)
        shown.append((reveal.announcement(ended, last), finale.finale(ended, [last]), private))
        assert {GROUP, J, P1, P2, P3} == private.keys()
    assert shown[0] == shown[1]


def types_within(kind, found):
    if isinstance(kind, type) and kind.__module__.startswith(("core.", "handlers.")) and kind not in found:
        found.add(kind)
        for inner in get_type_hints(kind).values():
            types_within(inner, found)
    for inner in get_args(kind):
        types_within(inner, found)
    return found


def test_nothing_that_holds_a_secret_can_be_reached_from_the_view_that_group_screens_are_drawn_from():
    secret = {Game, Seat, Pile, Round, PlayingA, HandingIn, PickingB, Voting, SeatView}
    assert types_within(GameView, set()) & secret == set()
    assert types_within(Match, set()) >= secret - {SeatView}
