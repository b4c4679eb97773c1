"""People who play by what their phones show."""

import random

from tests.support.party import turn_of

GLANCE = 0.5
"""Seconds between looks at the phones."""


def open_turns(party):
    """Those who have yet to play, each with the message that asks them to."""
    turns = {person: turn_of(person) for person in party.people}
    return {person: turn for person, turn in turns.items() if turn and "Your vote" not in turn.text}


def is_ballot(turn):
    return "A" in turn.labels


def ballots(party):
    """Plays on to the vote, if it is not open yet."""
    if party.reveals and party.reveals[-1].buttons:
        party.tap(party.host, "Next round")
    party.world.await_held_turns()
    while not any(map(is_ballot, (turns := open_turns(party)).values())):
        assert turns, party.chat.transcript(3)
        for person, turn in turns.items():
            person.tap(turn, "1")
        party.world.settle()
        party.world.await_held_turns()
    return turns


def play(party, thinking, until):
    """Each taps at random, from `thinking[0]` to `thinking[1]` seconds after their turn arrives.

    Nobody doubles, which makes for the longest games.
    """
    world, dice, plans = party.world, random.Random(1), {}
    while not until():
        for person, turn in open_turns(party).items():
            if turn not in plans:
                labels = ["A", "B"] if is_ballot(turn) else [x for x in turn.labels if x.isdigit()]
                plans[turn] = turn.at + dice.uniform(*thinking), person, dice.choice(labels)
        turn = min(plans, key=lambda turn: plans[turn][0], default=None)
        if turn and plans[turn][0] <= world.now():
            _, person, label = plans.pop(turn)
            party.tap(person, label, turn)
        else:
            world.wait(min(GLANCE, plans[turn][0] - world.now()) if turn else GLANCE)
