"""Plays seeded games under faults: `python -m tests.faults.simulation --games 10000`, or `--seed 17`."""

import argparse
import os
import random
import sys
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

from core.state.options import HouseRule, Pace
from tests.faults.players import Crowd
from tests.faults.rig import Rig
from tests.faults.verdict import judge
from tests.faults.witness import Witness

ODDS = {
    "update_doubled": 0.1,
    "update_late": 0.1,
    "telegram_error": 0.05,
    "telegram_slow": 0.02,
    "read_throttled": 0.01,
    "write_throttled": 0.03,
    "write_unconfirmed": 0.03,
    "race": 0.08,
    "queue_error": 0.03,
    "message_lost": 0.03,
    "message_doubled": 0.05,
    "ephemeral_lost": 0.25,
    "crash": 0.015,
}
"""At each opportunity. A game has some of these faults, at up to twice these odds."""
HABITS = {"in_group": [0, 0.5, 0.9], "impatience": [0, 0.5, 1], "audience": [0, 0, 3]}
OLD_SERVERS = 0.15
FIRST_POKE = 120
LONGEST_GAME = 6 * 24 * 3600


def play(seed):
    """One game, with everything about it drawn from the seed. Returns what happened in it, counted."""
    dice = random.Random(f"game {seed}")
    odds = {fault: chance * dice.uniform(0.2, 2) for fault, chance in ODDS.items() if dice.random() < 0.7}
    if dice.random() < 0.4:
        odds.pop("message_lost", None)  # Then nobody pokes, and the bot must recover by itself.
    people = dice.choices([1, 2, 3, 4, 5, 8, 16], [25, 25, 22, 20, 6, 1.5, 0.5])[0]
    stand_ins = max(4 - people, 0) + dice.choice([-1, 0, 0, 1]) if people < 5 else 0
    words = [str(dice.choices([3, 5, 15], [95, 4.5, 0.5])[0]), dice.choice([*Pace, Pace.UNTIMED, Pace.FAST])]
    words += [rule for rule in HouseRule if dice.random() < 0.25]
    table = {"words": " ".join(words), "stand_ins": max(stand_ins, 0), "whimsy": dice.choice([0, 0.15, 0.4])}
    table |= {name: dice.choice(values) for name, values in HABITS.items()}
    with Rig(seed, odds, paced=dice.random() < 0.35, couriers=dice.choice([1, 2])) as rig:
        rig.telegram.bare_commands = dice.random() < 0.5
        if dice.random() < OLD_SERVERS:
            rig.telegram.version, rig.counts["old_server"] = dice.choice([(10, 0), (10, 2)]), 1
        try:
            game = play_out(rig, Crowd(rig, people, seed=seed, **table))
        except Exception as failure:
            failure.add_note(
                f"Seed {seed}: {people} people, {table}. Rerun: make faults ARGS='--seed {seed}'"
            )
            raise
        copies = len(rig.unrecorded)
        rig.counts["ephemeral_messages"] = sum(
            len(getattr(chat, "ephemeral", ())) for chat in set(rig.telegram.chats.values())
        )
        return rig.counts + Counter(games=1, rounds=game.rounds_played, unrecorded_messages=copies)


def play_out(rig, crowd, witness=None):
    witness, patience, start = witness or Witness(rig), FIRST_POKE, rig.time
    # A queue message that is lost for good heals at the next touch. Any other fault must heal by itself.
    while not _is_over(rig, crowd) and not witness.broken and rig.time < start + LONGEST_GAME:
        taps = crowd.taps
        rig.run(patience)
        patience = FIRST_POKE if crowd.taps > taps else patience * 2
        if crowd.taps == taps and rig.counts["message_lost"]:
            rig.counts["pokes"] += 1
            crowd.poke()
    rig.odds.pop("message_lost", None)
    rig.run(1000)
    if rig.counts["message_lost"]:
        crowd.poke()
    rig.run(1000)
    return judge(witness, crowd)


def _is_over(rig, crowd):
    game = rig.stored(crowd.chat).game
    return game is not None and crowd.game_id is not None and (game.ending or game.id != crowd.game_id)


def _attempt(seed):
    try:
        return play(seed)
    except Exception:
        print(traceback.format_exc(limit=-3), file=sys.stderr, flush=True)
        return Counter(failed=1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10_000)
    parser.add_argument("--first", type=int, default=0, help="the first game's seed")
    parser.add_argument("--seed", type=int, help="play only this game")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    given = parser.parse_args()
    seeds = range(given.first, given.first + given.games) if given.seed is None else [given.seed]
    total = Counter()
    with ProcessPoolExecutor(given.jobs) as pool:
        for done, counts in enumerate(pool.map(_attempt, seeds, chunksize=10), 1):
            total += counts
            if done % 500 == 0:
                print(f"{done} played, {total['failed']} failed", flush=True)
    print(*(f"{name:20} {count:>10,}" for name, count in sorted(total.items())), sep="\n")
    print(f"{total['games']:,} games kept every promise, and {total['failed']:,} did not.")
    return 1 if total["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
