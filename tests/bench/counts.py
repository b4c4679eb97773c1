"""What is counted and not timed. tests/test_budgets.py holds `make test` to the same counts."""

import tempfile
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

from core import moves
from core.dice import shuffled
from handlers.games import groups, matches
from handlers.games.cards import save_own_deck
from handlers.storage.unit_of_work import transact
from infra.store.dynamo import DynamoStore
from tests.bench.aws import size
from tests.bench.figures import Row, Target
from tests.bench.players import open_turns, play
from tests.support.evening import calls_between_reveals
from tests.support.party import Party
from tests.support.world import World

QUICK = 1, 5
"""Seconds that a quick player takes over a turn."""
KILOBYTES = {8: 4, 16: 8}


def calls_in_rounds(world, players, rounds):
    """Sends, edits and deletions, refused ones too, from each reveal to the next. The world must be paced."""
    party = Party(world, players, breaks=True).start("50")
    play(party, QUICK, until=lambda: len(party.reveals) > rounds)
    return calls_between_reveals(world.telegram)


def writes_in_rounds(world, players, rounds, own_cards=0):
    """For each of the rounds, the most bytes that an ordinary tap wrote: as an item, and as plain JSON."""
    party = Party(world, players)
    deck = [f"Carry jar number {number} of angry wasps wherever you go" for number in range(own_cards)]
    transact(world.services, lambda uow: save_own_deck(uow, groups.by_id(uow, party.chat.id), deck))
    party.start("50")
    sides, found = count(), {}
    for number in rounds:
        while party.game.round.number < number:
            _hurry(world, party)
        world.settle()
        sizes = []
        while party.game.round.number == number:
            for person, turn in open_turns(party).items():
                person.tap(turn, "AB"[next(sides) % 2] if "A" in turn.labels else "1")
                with spied(world) as spy:
                    world.take_updates()
                if party.game.round.number == number:  # The last vote files the round, so it is not ordinary.
                    writes = [write for call in spy.store.commit.call_args_list for write in call.args[0]]
                    sizes.append((sum(map(item_size, writes)), sum(len(w.body.encode()) for w in writes)))
            world.settle()
        found[number] = tuple(map(max, zip(*sizes, strict=True)))
    return found


@contextmanager
def spied(world):
    """Records the webhook's calls, in order, in `method_calls`."""
    real, spy = world.services, Mock()
    spy.store, spy.queue = Mock(wraps=real.store), Mock(wraps=real.queue)
    world.services = replace(real, store=spy.store, queue=spy.queue)
    yield spy
    world.services = real


def play_to_the_vote(uow, group):
    while (current := group.game.round).phase.name != "v":
        matches.play(uow, group, moves.Pick(group.game.awaited()[0], current.number, current.phase.name, 0))


def _hurry(world, party):
    """A round in one write. Each move's update is remembered, as a tap's would be."""

    def play_round(uow):
        group = groups.by_id(uow, party.chat.id)
        number = group.game.round.number
        play_to_the_vote(uow, group)
        for place, seat in enumerate(shuffled(group.game.awaited(), "votes", number)):
            matches.play(uow, group, moves.CastVote(seat, number, "AB"[place % 2], False))
        for _ in range(2 * len(party.people)):
            group.handled.add(600_000_000 + world.services.entropy() % 10_000, tap=True)

    transact(world.services, play_round)


def item_size(write):
    items = []
    DynamoStore(SimpleNamespace(put_item=lambda **put: items.append(put["Item"])), "table").commit([write])
    return size(*items)


def fresh_world(folder, **options):
    return World(Path(tempfile.mkdtemp(dir=folder)), **options)


def calls(folder):
    figures, targets = [], []
    for players in (3, 8, 16):
        with fresh_world(folder, paced=True) as world:
            counted = calls_in_rounds(world, players, 10)
        figures.append(f"{players:2} players: {min(counted)} to {max(counted)}, floor {2 * players + 2}")
        targets.append(Target(f"calls for {players}", max(counted), 5 * players + 16, "{}", headline=False))
    yield Row("Calls in a round of quick players, pacing on, over 10 rounds", figures, (*targets,))


def writes(folder):
    figures, targets = [], []
    for players, kilobytes in KILOBYTES.items():
        items = []
        for own_cards in (0, 5000):
            with fresh_world(folder) as world:
                found = writes_in_rounds(world, players, (5, 50), own_cards)
            items += [item for item, _ in found.values()]
            sizes = (f"round {number} {item} B ({plain} as JSON)" for number, (item, plain) in found.items())
            figures.append(f"{players:2} players, {own_cards:4} own cards: {', '.join(sizes)}")
        targets.append(Target(f"write for {players}", max(items), kilobytes * 1024, "{} B", headline=False))
    yield Row("The largest write of an ordinary tap", figures, (*targets,))
