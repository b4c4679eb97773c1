"""A game at a human speed, on a paced world, in which each person plays in the group or in private."""

import heapq
import itertools
import random
from collections import Counter

from tests.support.party import turn_of

GLANCE = 0.5
"""Seconds between looks at the phones."""
LOOKING_UP = 3
"""Seconds from a board's asking for their card to their tap on My cards, at most."""


def calls_between_reveals(telegram):
    """In every chat, ephemeral ones aside."""
    calls = [
        call
        for call in telegram.calls
        if call.chat and "Ephemeral" not in call.method and "ephemeral_message_parameters" not in call.params
    ]
    sent = [call.params["text"] if call.method == "sendMessage" else "" for call in calls]
    reveals = [place for place, text in enumerate(sent) if text.startswith("🎭")]
    return [later - earlier for earlier, later in itertools.pairwise(reveals)]


class Evening:
    """Those `in_the_group` go to the private chat only when a tap sends them there."""

    def __init__(self, party, in_the_group, thinking=(3, 25), seed=0):
        self.party, self.world, self.dice = party, party.world, random.Random(seed)
        self.in_the_group, self.thinking = in_the_group, thinking
        self.asked_for_cards, self.switches = 0, Counter()
        self._plans, self._order, self._noticed = [], itertools.count(), set()

    def play(self, rounds):
        """Until that many are revealed, or someone wins."""
        while len(self.party.reveals) < rounds and not self.party.game.ending:
            self._notice_turns()
            while self._plans and self._plans[0][0] <= self.world.time:
                *_, steps = heapq.heappop(self._plans)
                self._go_on(steps)
            self.world.wait(GLANCE)
        return self

    def sounds(self, person):
        return sum(message.rings for chat in (self.party.chat, person.chat) for message in chat.history)

    def _notice_turns(self):
        game = self.party.game
        for person in map(self.party.person, game.awaited()):
            if (turn := (person, game.round.number, game.round.phase.name)) not in self._noticed:
                self._noticed.add(turn)
                self._go_on(self._take(*turn))

    def _go_on(self, steps):
        if (seconds := next(steps, None)) is not None:
            heapq.heappush(self._plans, (self.world.time + seconds, next(self._order), steps))

    def _take(self, person, number, phase):
        """Yields the seconds that they wait, before each thing that they do."""
        thinking, chat = self.dice.uniform(*self.thinking), self.party.chat
        button = "A" if phase == "v" else "1"
        message = None
        if person in self.in_the_group:
            while not (message := self._board(person, number, phase)):
                yield GLANCE
            if phase != "v":
                yield (looking_up := self.dice.uniform(0, min(LOOKING_UP, thinking)))
                tap, thinking = person.tap(message, "My cards"), thinking - looking_up
                self.asked_for_cards += 1
                while not tap.answered:
                    yield GLANCE
                self.switches[person] += bool(tap.url)
                message = None if tap.url else chat.ephemeral_for(person)[-1]
        while not (message and button in message.labels):
            yield GLANCE
            message = turn_of(person)
        yield thinking
        choices = ["A", "B"] if phase == "v" else [label for label in message.labels if label.isdigit()]
        person.tap(message, self.dice.choice(choices))

    def _board(self, person, number, phase):
        """If it shows that it is their turn."""
        words = {"a": "play card A", "h": "cards from", "b": "pick card B", "v": "votes from"}[phase]
        for message in self.party.chat.bot_messages[-3:]:
            is_theirs = person.id in [entity.user for entity in message.entities]
            if f"Round {number} " in message.text and words in message.text and is_theirs:
                return message
        return None
