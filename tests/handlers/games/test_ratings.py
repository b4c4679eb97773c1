"""Stand-ins play by the group's tastes, from a copy in the match."""

import random

import pytest

from core.decks import catalogue
from core.decks.ids import is_built_in
from core.standins.ratings import rated
from handlers.games import groups
from handlers.games.cards import GameCards, save_own_deck
from handlers.games.ratings import MOST_TASTES, StandInRatings
from handlers.storage.decks import own_key
from handlers.storage.stats import Taste
from handlers.storage.unit_of_work import UnitOfWork, transact
from tests.bench.counts import KILOBYTES, item_size, spied
from tests.support.party import Party


def with_tastes(world, people, own_cards):
    """A group that has voted on every card, and a game with two stand-ins."""
    party, dice = Party(world, people), random.Random(1)
    deck = [f"Carry jar number {number} of angry wasps" for number in range(own_cards)]
    keys = [*(str(card.id) for card in catalogue.cards("classic")), *map(own_key, deck)][:3000]
    shifts = {key: round(dice.uniform(-2, 2), 2) for key in keys}

    def prepare(uow):
        group = groups.by_id(uow, party.chat.id)
        save_own_deck(uow, group, deck)
        uow.tastes.edit(group.lane).cards = {key: Taste(shift=shift) for key, shift in shifts.items()}

    transact(world.services, prepare)
    party.open("50 classic custom")
    for label in ("Add stand-in", "Add stand-in", "Start"):
        party.tap(party.host, label)
    return party, shifts


def test_stand_ins_feel_what_the_group_has_taught_them_about_built_in_and_own_cards(world):
    party, shifts = with_tastes(world, people=2, own_cards=30)
    uow = UnitOfWork(world.services)
    group = groups.by_id(uow, party.chat.id)
    cards, ratings = GameCards(uow, group, group.game.id), StandInRatings(uow, group, group.match)
    held = [card for seat in group.game.seats for card in seat.hand]
    assert {is_built_in(card) for card in held} == {True, False}
    assert [ratings.dread(card) for card in held] == [rated(card) + shifts[cards.key(card)] for card in held]


@pytest.mark.parametrize("own_cards", [0, 5000])
def test_a_tap_that_moves_stand_ins_is_one_read_one_small_write_and_one_wake(world, own_cards):
    party, _ = with_tastes(world, people=6, own_cards=own_cards)
    assert 300 < len(world.stored(party.chat).match.tastes) <= MOST_TASTES
    while party.game.rounds_played < 3:
        person, rounds = party.awaited[0], party.game.rounds_played
        person.tap(party.turn(person), party.turn(person).labels[0])
        world.services.cache.clear()  # As after a cold start.
        with spied(world) as spy:
            world.take_updates()
        assert [name for name, *_ in spy.method_calls] == ["store.get", "store.commit", "queue.send"]
        if party.game.rounds_played == rounds:
            [write] = spy.store.commit.call_args.args[0]
            assert item_size(write) <= KILOBYTES[8] * 1024
        world.settle()
