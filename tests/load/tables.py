"""Tables of eight on one host, who answer 3 to 25 s after their turn arrives, and how long they wait."""

import random
import re
from collections import Counter
from dataclasses import replace

from core import moves
from core.state.options import Options
from handlers import buttons
from handlers.games import groups, matches, people
from handlers.games.cards import deal
from handlers.storage.chats import Group
from handlers.storage.unit_of_work import transact
from tests.load.hosts import Watched
from tests.support.party import NAMES

PLAYERS = 8
THINKING = 3, 25
PROMPTLY = 5
RESTLESS_AFTER = 30
"""Seconds of waiting for a turn, after which a restless player sends /score."""


class Tables:
    def __init__(self, host, options=None, *, restless=False):
        self.host, self.options, self.restless = host, options or Options(target=50), restless
        self.chats, self.rounds, self.taps, self.is_playing = [], Counter(), 0, True
        self.turn_delays, self.reveal_delays, self.timed_out_unsent = [], [], 0
        self.changed_promptly = []
        """For each tap, whether its message had changed a moment later."""
        self._dice, self._phases, self._revealed_at, self._sent = random.Random(1), {}, {}, set()
        self._last_awaited = {}
        host.on_commit, host.messenger.on_sent = self._committed, self._arrived

    def gather(self):
        telegram = self.host.telegram
        friends = [telegram.person(name, started=True) for name in NAMES[:PLAYERS]]
        chat = telegram.group("Friends", friends[:1], friends, add_bot=False)
        chat.bot_status = "member"
        return chat

    def start(self, count, over):
        """At even steps through that many seconds, with no lobby before."""
        for place in range(count):
            self.chats.append(chat := self.gather())
            self.host.later(place * over / count, self.begin, chat)
        return self

    def begin(self, chat):
        """Setting the scene is not billed."""

        def seat_and_start(uow):
            group = groups.by_id(uow, chat.id)
            if not group.live_game:
                matches.open_lobby(uow, group, chat.owner.id, self.options, topic=None)
            for friend in chat.members:
                (person := people.by_id(uow, friend.id)).reachable = True
                people.seat(uow, group, person, friend.name)
            matches.play(uow, group, moves.Start(chat.owner.id, deal(uow, group, group.game), {}))

        transact(replace(self.host.services, store=Watched(self.host)), seat_and_start)

    def play(self, rounds):
        """Until the slowest table has seen that many reveals. The rest play on meanwhile."""
        self.host.wait_until(lambda: all(self.rounds[chat.id] >= rounds for chat in self.chats))
        return self

    def _committed(self, writes):
        now = self.host.now()
        for write in writes:
            if found := re.fullmatch(r"game#\w+#round#(\d+)", write.key):
                self._revealed_at[int(write.partition[1:]), int(found[1])] = now
            elif write.key == "head" and write.partition[0] == "g" and (game := Group.parse(write.body).game):
                self._changed(int(write.partition[1:]), game)

    def _changed(self, chat, game):
        phase = game.round and (chat, game.round.number, game.round.phase.name)
        before, awaited = self._last_awaited.get(chat, (None, ()))
        if phase != before:
            self.timed_out_unsent += sum((*before, user) not in self._sent for user in awaited)
            self._phases[phase] = self.host.now()
            for user in game.awaited() if self.restless else ():
                self.host.later(RESTLESS_AFTER, self._ask_for_the_score, phase, user)
        self._last_awaited[chat] = phase, game.awaited()

    def _ask_for_the_score(self, phase, user):
        if (*phase, user) not in self._sent:
            self.host.telegram.people[user].tell_bot("/score")

    def _arrived(self, message):
        now, chat = self.host.now(), message.chat_id
        if chat < 0 and (found := re.match(r"🎭 Round (\d+)", message.text)):
            self.rounds[chat] += 1
            self.reveal_delays.append(now - self._revealed_at[chat, int(found[1])])
        elif chat > 0 and message.buttons and (data := buttons.read(message.buttons[0].data or "")):
            verb, claim, _ = data
            if verb in "ahbv" and (turn := (claim.group, claim.round, verb, chat)) not in self._sent:
                self._sent.add(turn)
                self.turn_delays.append(now - self._phases[turn[:3]])
                choice = self._dice.choice(message.buttons[: 2 if verb == "v" else 6]).data
                self.host.later(self._dice.uniform(*THINKING), self._tap, message, choice)

    def _look(self, message, edits):
        self.changed_promptly.append(message.edits > edits or message.deleted)

    def _tap(self, message, data):
        if self.is_playing:
            self.taps += 1
            self.host.later(PROMPTLY, self._look, message, message.edits)
            self.host.telegram.people[message.chat_id].tap_data(message, data)
