"""Play in the group: how often My cards runs out of allowance, and what a large audience costs."""

import statistics
import time

from tests.bench import hosting
from tests.bench.bots import Ours
from tests.bench.cost import price_of, used_by
from tests.bench.counts import fresh_world
from tests.bench.figures import Row, Target, spread
from tests.bench.latency import Voters
from tests.bench.players import ballots
from tests.rehearsal.failure import expect
from tests.support.evening import Evening
from tests.support.party import Party

GAMES, ROUNDS = 3, 11
AUDIENCE = 2000
VOTES_A_SECOND = 50
"""The whole audience within a fast game's vote."""


def my_cards(folder):
    figures, shares = [], {}
    for players in (6, 8, 16):
        asked = switched = 0
        for seed in range(GAMES):
            with fresh_world(folder, paced=True, reaction_time=1, seed=seed) as world:
                party = Party(world, players, breaks=True).start("50")
                evening = Evening(party, party.people, seed=seed).play(ROUNDS)
            asked, switched = asked + evening.asked_for_cards, switched + evening.switches.total()
        shares[players] = switched / asked
        figures.append(f"{players:2} players: {switched} of {asked}, {shares[players]:.0%}")
    yield Row(
        f"My cards taps that open the private chat, in {GAMES} games of {ROUNDS} rounds played in the group",
        figures,
        (Target("fall-backs at 6", shares[6], 0, "{:.0%}", headline=False),),
    )


def audience_on_lambda(folder):
    with Ours(folder) as bot:
        voters = Voters(bot)
        alone = statistics.median(voters.last_vote() for _ in range(5))
        ballots(voters.party)
        board, before = voters.party.board, used_by(bot)
        with bot.distant():
            for number in range(AUDIENCE):
                bot.telegram.person("Watcher").tap(board, "AB"[number % 2])
                bot.settle()
        watched = voters.last_vote()
        expect(f"{AUDIENCE // 2} for A, {AUDIENCE // 2} for B" in voters.party.reveals[-1].text, "A miscount")
        bot.check()
    yield Row(
        f"An audience of {AUDIENCE:,} on Lambda, with the players' votes and the reveal",
        [f"last vote to result: {watched * 1000:.0f} ms, and {alone * 1000:.0f} with no audience"],
        (Target("an audience", price_of(used_by(bot) - before), 0.01, "${:.4f}", headline=False),),
    )


def audience_under_run(folder):
    with hosting.Host(50).running(folder) as host:
        quiet, watched = [host.vote() for _ in range(100)], []
        board, began = host.a_board(), time.monotonic()
        for number in range(AUDIENCE):
            time.sleep(max(0, began + number / VOTES_A_SECOND - time.monotonic()))
            host.telegram.person("Watcher").tap(board, "A")
            if number % 20 == 0:
                watched.append(host.vote(rest=0.01))
    yield Row(
        f"A player's vote under `run`, while an audience of {AUDIENCE:,} votes at {VOTES_A_SECOND} a second",
        [spread("without", quiet), spread("with", watched)],
    )
