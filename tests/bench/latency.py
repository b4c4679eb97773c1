"""What a player waits for. The two bots take turns, vote by vote, each at a table of 16."""

import statistics
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import cycle

from tests.bench.bots import Baseline, Ours
from tests.bench.figures import Row, Target, ratio, spread
from tests.bench.players import ballots
from tests.bench.trips import DYNAMODB, QUEUE_TO_FUNCTION, SQS, TELEGRAM
from tests.rehearsal.failure import expect
from tests.support.party import Party

PLAYERS = 16
COLD_STARTS, WARM_VOTES, LAST_VOTES = 42, 84, 20

# The round trips that must follow one another. A message shows when its call is half way round.
RESPONSE = 2 * DYNAMODB + SQS
SHOWN = RESPONSE + QUEUE_TO_FUNCTION + 2 * DYNAMODB + TELEGRAM / 2  # The courier reads game and ledger.
RESULT = SHOWN + 3 * DYNAMODB  # And the outbox, and the audience's two counts.
BASELINE_RESPONSE = 4 * DYNAMODB + 3 * TELEGRAM  # The answer, the ballot, the board.
BASELINE_COLD = BASELINE_RESPONSE + DYNAMODB + TELEGRAM  # It learns its name from the table and from getMe.
BASELINE_SHOWN = 3 * DYNAMODB + TELEGRAM * 1.5
BASELINE_RESULT = 6 * DYNAMODB + TELEGRAM * (1 + PLAYERS + 0.5)


@dataclass(frozen=True)
class Timing:
    response: float
    own_message: float


class Voters:
    def __init__(self, bot):
        self.bot, self.party, self._sides = bot, Party(bot, PLAYERS, breaks=True).start("50"), cycle("AB")
        self.last_vote()  # A round for warming up.

    def vote(self, *, cold=False):
        """Someone's first vote of a round, and not the round's last."""
        while len(waiting := ballots(self.party)) == 1:
            self._cast_all(waiting.items())
        if cold:
            self.bot.webhook.stop()
        person, ballot = next(iter(waiting.items()))
        tap, response = self._timed(person, ballot)
        expect("Your vote" in ballot.text, f"The ballot does not show the vote: {ballot}")
        return Timing(response, ballot.edited_at - tap.at)

    def last_vote(self):
        """Seconds until the group has the reveal, and each phone has the result."""
        *others, last = ballots(self.party).items()
        self._cast_all(others)
        before, results = len(self.party.reveals), [person.chat.last for person in self.party.people]
        tap, _ = self._timed(*last)
        reveal = self.party.reveals[before]
        [standings] = [line for line in reveal.text.splitlines() if line.startswith("🏁")]
        expect(all(standings in result.text for result in results), f"A phone lacks the result: {results}")
        return max(reveal.at, *(result.edited_at for result in results)) - tap.at

    def _cast_all(self, waiting):
        for person, ballot in waiting:
            person.tap(ballot, next(self._sides))
        self.bot.settle()

    def _timed(self, person, ballot):
        with self.bot.distant():
            tap = person.tap(ballot, next(self._sides))
            response = self.bot.settle()
        expect(tap.text.startswith("Your vote"), f"A vote was answered with {tap.text!r}")
        return tap, response


@contextmanager
def _tables(folder):
    with Ours(folder) as ours, Baseline(folder) as baseline:
        yield Voters(ours), Voters(baseline)
        ours.check()
        baseline.check()


def _in_turn(tables, samples, measure):
    return zip(*([measure(table) for table in tables] for _ in range(samples)), strict=True)


def _beside(ours, floor, theirs, their_floor):
    return [spread("ours", ours, floor), spread("baseline", theirs, their_floor)]


def cold(folder):
    with _tables(folder) as tables:
        ours, theirs = _in_turn(tables, COLD_STARTS, lambda table: table.vote(cold=True).response)
    yield Row(
        "Cold start, to the webhook's response to a vote",
        _beside(ours, RESPONSE, theirs, BASELINE_COLD),
        (Target("cold start", ratio(ours, theirs), 0.55),),
    )


def warm(folder):
    with _tables(folder) as tables:
        timings = list(_in_turn(tables, WARM_VOTES, Voters.vote))
        megabytes = {f.name: f.peak_megabytes() for table in tables for f in table.bot.functions[:2]}
    ours, theirs = ([timing.response for timing in side] for side in timings)
    yield Row(
        "Warm vote, to the webhook's response",
        _beside(ours, RESPONSE, theirs, BASELINE_RESPONSE),
        (
            Target("warm vote", ratio(ours, theirs), 0.2),
            Target("warm vote to its floor", statistics.median(ours) / RESPONSE, 1.75),
        ),
    )
    ours, theirs = ([timing.own_message for timing in side] for side in timings)
    yield Row(
        "A tap, until that player's own message changes",
        [*_beside(ours, SHOWN, theirs, BASELINE_SHOWN), f"no target: {ratio(ours, theirs):.2f}×"],
    )
    yield Row(
        "Peak memory after those games",
        [", ".join(f"{name.lower()} {peak:.0f} MB" for name, peak in megabytes.items())],
        (Target("webhook's memory", megabytes["Webhook"], 100, "{:.0f} MB", headline=False),),
    )


def reveal(folder):
    with _tables(folder) as tables:
        ours, theirs = _in_turn(tables, LAST_VOTES, Voters.last_vote)
    yield Row(
        f"Last vote of {PLAYERS} players, until every chat shows the result",
        _beside(ours, RESULT, theirs, BASELINE_RESULT),
        (Target("last vote", ratio(ours, theirs), 0.25),),
    )
