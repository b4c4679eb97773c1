"""`pick-your-poison run`, as two real processes: one with 100 games open and one with 1,000."""

import os
import random
import subprocess
import sys
import time
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from core import moves
from core.state.options import Options, Pace
from handlers.games import groups, matches, people
from handlers.games.cards import deal
from handlers.services import Services
from handlers.storage.unit_of_work import transact
from infra.simulator.server import Server
from infra.simulator.telegram import Telegram
from infra.store.sqlite import SqliteStore
from tests.bench.counts import play_to_the_vote
from tests.bench.figures import Row, Target, ratio, spread
from tests.rehearsal.failure import expect
from tests.support.party import NAMES
from tests.support.world import HeldQueue

PLAYERS = 8
FEW, MANY = 100, 1000
TAPS = 300
REST = 0.03
"""Seconds between taps, for the bot to finish its bookkeeping and poll again."""


class Host:
    def __init__(self, games):
        self.games, self.telegram = games, Telegram()
        self._voters = []

    @contextmanager
    def running(self, folder):
        """It starts with every game's board and ballots still to send, which is its memory's worst case."""
        database, log = folder / f"{self.games}.sqlite3", folder / f"{self.games}.log"
        with closing(SqliteStore(database)) as store:
            for _ in range(self.games):
                transact(Services(store, HeldQueue(time.time)), self._open_game)
        self.telegram.take_updates()
        random.Random(1).shuffle(self._voters)
        with Server(self.telegram) as server, log.open("w") as output:
            variables = {
                "TELEGRAM_BOT_TOKEN": self.telegram.token,
                "TELEGRAM_API_URL": server.url,
                "TELEGRAM_RATE_LIMITS": "off",
                "POISON_DB": str(database),
            }
            command = [Path(sys.executable).with_name("pick-your-poison"), "run"]
            with subprocess.Popen(command, env=os.environ | variables, stderr=output) as self._process:
                try:
                    self._await_ballots()
                    yield self
                finally:
                    self._process.terminate()
        troubles = [line for line in log.read_text().splitlines() if "is running" not in line]
        expect(not troubles, "\n".join(["`run` logged:", *troubles[:10]]))

    def a_board(self):
        return self._voters[0][1].last

    def vote(self, rest=REST):
        """Seconds until the voter's ballot shows the vote."""
        time.sleep(rest)
        person, group = self._voters.pop()
        ballot, board = person.chat.last, group.last
        edits, tap = board.edits, person.tap(ballot, "A")
        self.telegram.wait(lambda: tap.answered and "Your vote" in ballot.text and board.edits > edits)
        return ballot.edited_at - tap.at

    def peak_megabytes(self):
        status = Path(f"/proc/{self._process.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) / 1024

    def _open_game(self, uow):
        friends = [self.telegram.person(name, started=True) for name in NAMES[:PLAYERS]]
        chat = self.telegram.group("Friends", friends[:1], friends)
        group = groups.by_id(uow, chat.id)
        matches.open_lobby(uow, group, friends[0].id, Options(pace=Pace.RELAXED), topic=None)
        for friend in friends:
            people.seat(uow, group, people.by_id(uow, friend.id), friend.name)
        matches.play(uow, group, moves.Start(friends[0].id, deal(uow, group, group.game), {}))
        play_to_the_vote(uow, group)
        self._voters += [(self.telegram.people[seat], chat) for seat in group.game.awaited()[1:]]

    def _await_ballots(self):
        began, sent = time.monotonic(), 0
        while sent < self.games * PLAYERS:
            expect(self._process.poll() is None, "`run` stopped")
            expect(time.monotonic() - began < 300, f"`run` sent only {sent} messages")
            time.sleep(0.5)
            sent = sum(call.method == "sendMessage" for call in self.telegram.calls)
        self.catching_up = time.monotonic() - began


def run(folder):
    with ExitStack() as running:
        few, many = hosts = [running.enter_context(Host(games).running(folder)) for games in (FEW, MANY)]
        quiet, busy = zip(*([host.vote() for host in hosts] for _ in range(TAPS)), strict=True)
        megabytes = [host.peak_megabytes() for host in hosts]
    yield Row(
        "A tap under `run`, until that player's own message changes, with no round trips to hide behind",
        [spread(f"{few.games} games", quiet), spread(f"{many.games} games", busy)],
        (Target("1,000 games beside 100", ratio(busy, quiet), 1.2),),
    )
    yield Row(
        "Peak memory of `run`",
        [
            f"{host.games} games: {peak:.0f} MB, after sending their ballots in {host.catching_up:.0f} s"
            for host, peak in zip(hosts, megabytes, strict=True)
        ],
        (Target("memory of run", megabytes[1], 200, "{:.0f} MB", headline=False),),
    )
