"""`pick-your-poison run` as a process of its own, killed or starved of disk in the middle of a game.

For a long run: KILLED_GAMES=10 pytest -s tests/faults/test_real_process.py
"""

import os
import random
import re
import resource
import subprocess
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from handlers.games import groups
from handlers.games.cards import own_deck
from handlers.services import Services
from handlers.storage.unit_of_work import UnitOfWork
from infra.simulator.server import Server
from infra.simulator.telegram import Telegram
from infra.store.sqlite import SqliteStore

GAMES = int(os.environ.get("KILLED_GAMES", 0))
KILLS = 10 if GAMES else 3
RUN = [Path(sys.executable).with_name("pick-your-poison"), "run"]
PATIENCE = 90


class Game:
    """Three people tap each message once and never poke, so one lost move stalls their untimed game."""

    def __init__(self, server, folder):
        self.telegram, self.path = server.telegram, folder / "bot.db"
        self.environ = os.environ | {
            "TELEGRAM_BOT_TOKEN": self.telegram.token,
            "TELEGRAM_API_URL": server.url,
            "TELEGRAM_RATE_LIMITS": "off",
            "POISON_DB": str(self.path),
        }
        self.people = [self.telegram.person(name) for name in ("Ana", "Ben", "Cleo")]
        self.chat = self.telegram.group("Friends", self.people)
        self.tapped, self.votes, self.cards = set(), {}, []
        self.process, self.interrupted, self.output = None, False, ""
        for person in self.people:
            person.start()
        self.people[0].say(self.chat, f"/newgame {9 if GAMES else 6} untimed")

    def start(self):
        self.stop()
        self.process = subprocess.Popen(RUN, env=self.environ, stderr=subprocess.PIPE, text=True)

    def stop(self):
        if self.process:
            self.process.kill()
            self.output += self.process.stderr.read()
            self.process.stderr.close()
            self.process.wait()
            self.process = None

    def interrupt(self, calls, action, methods=("send", "edit", "answer", "getUpdates")):
        """Acts when the bot makes that many more calls, just as Telegram carries out the last."""
        countdown = iter(range(calls, -(10**6), -1))

        def decide(method, _):
            if method.startswith(methods) and next(countdown) == 0:
                action()
                self.interrupted = True

        self.interrupted, self.telegram.faults.decide = False, decide

    def play(self):
        """Until it is interrupted or over. Returns whether it is over."""
        while not self.interrupted:
            found = self.telegram.wait(lambda: self.interrupted or self._next_tap() or self._over(), PATIENCE)
            if isinstance(found, tuple):
                self._tap(*found)
            elif not self.interrupted:
                return True
        return False

    def _over(self):
        told = all(" wins!" in chat.last.text for chat in (person.chat for person in self.people))
        return told and self.chat.find(button="Rematch") and not self.telegram.updates.pending

    def _next_tap(self):
        for person in self.people:
            for message in self.chat.bot_messages + person.chat.bot_messages:
                wanted = {"1", "A"} if message.chat is person.chat else {"Next round"}
                if "Who's in?" in message.text:
                    wanted = {"Start"} if message.text.count("• ") == 3 else {"Join"}
                for label in wanted & set(message.labels):
                    if (person, message, label) not in self.tapped:
                        return person, message, label
        return None

    def _tap(self, person, message, label):
        self.tapped.add((person, message, label))
        if label == "A":
            number = int(re.search(r"Round (\d+)", message.text)[1])
            label = self.votes[number, person.id] = random.Random(f"{number} {person.name}").choice("AB")
            self.cards.append(f"Lick bus number {len(self.cards)}")
            person.say(self.chat, f"/addcard {self.cards[-1]}")
        person.tap(message, label)

    def check(self):
        """Returns how many messages were repeated."""
        self.stop()
        with closing(SqliteStore(self.path)) as store:
            uow = UnitOfWork(Services(store, None))
            group = groups.of_chat(uow, self.chat.id)
            reveals = [each.reveal for each in uow.finished_rounds.all(group.lane, group.game.id)]
            assert own_deck(uow, group) == self.cards
        assert {(r.number, seat): vote.side for r in reveals for seat, vote in r.votes.items()} == self.votes
        said = [int(m.text.split()[2]) for m in self.chat.bot_messages if m.text.startswith("🎭")]
        assert list(dict.fromkeys(said)) == [reveal.number for reveal in reveals]
        assert "error" not in self.output.replace("disk I/O error", "")
        chats = [self.chat, *(person.chat for person in self.people)]
        sent = Counter((chat, message.versions[0].text) for chat in chats for message in chat.bot_messages)
        return sent.total() - len(sent)


@pytest.fixture
def game(tmp_path):
    with Server(Telegram()) as server:
        game = Game(server, tmp_path)
        try:
            yield game
        finally:
            game.stop()


@pytest.mark.parametrize("seed", range(GAMES or 1))
def test_a_game_outlives_kill_9_at_random_moments(game, seed):
    dice, kills = random.Random(seed), 0
    game.start()
    while kills < KILLS:
        game.interrupt(dice.randrange(3, 20), game.process.kill)
        if game.play():
            break
        kills += 1
        game.interrupt(-1, None)
        game.start()
    game.interrupt(-1, None)
    assert game.play()
    repeats = game.check()
    print(f"\n{kills} kills, {repeats} repeated messages")
    assert kills >= 3
    assert repeats <= kills * 6  # At most one pass of the courier each time.


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="Only Linux can limit another process")
@pytest.mark.parametrize("seed", range(GAMES or 1))
def test_a_game_outlives_a_full_disk_and_repeats_nothing(game, seed):
    def limit_files(size):
        hard = resource.getrlimit(resource.RLIMIT_FSIZE)[1]
        resource.prlimit(game.process.pid, resource.RLIMIT_FSIZE, (hard if size is None else size, hard))

    def logs(words):
        assert any(words in line for line in iter(game.process.stderr.readline, ""))

    dice = random.Random(seed)
    game.start()
    for _ in range(2 if GAMES else 1):
        game.interrupt(dice.randrange(4, 10), lambda: limit_files(0), methods=("send",))
        assert not game.play()
        game.cards.append(f"Lick bus number {len(game.cards)}")
        game.people[0].say(game.chat, f"/addcard {game.cards[-1]}")
        logs("Cannot use the database")
        limit_files(None)
        logs("The database works again")
    game.interrupt(-1, None)
    assert game.play()
    assert game.check() == 0
