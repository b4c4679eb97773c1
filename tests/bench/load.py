"""The load rows. They are on the held clock, so they repeat exactly, and can share the machine's cores."""

from concurrent.futures import ProcessPoolExecutor

from handlers.storage.record import DAY
from tests.bench.figures import Row, Target
from tests.load import abuse, cases
from tests.load.hosts import Lambda, Run
from tests.load.tables import PROMPTLY

HOSTS = Run, Lambda
A_GAMES_TAPS = 248
"""As in the row for the cost of a game."""


def _seconds(name, value, most):
    return Target(name, value, most, "{:.1f} s", headline=False)


def _count(name, value, most):
    return Target(name, value, most, "{}", headline=False)


def _each(*calls):
    """The result of each `(function, *arguments)`."""
    with ProcessPoolExecutor() as pool:
        return [started.result() for started in [pool.submit(*call) for call in calls]]


def hundred(_):
    kinds = [(kind, over) for over in (cases.A_ROUND, 0) for kind in HOSTS]
    targets = []
    for (kind, over), played in zip(
        kinds, _each(*((cases.games_at_once, kind, 100, 3, over) for kind, over in kinds)), strict=True
    ):
        where = f"on {kind.name}, begun {f'over {over} s' if over else 'together'}"
        targets += [
            _seconds(f"a turn {where}", played.turn, 5),
            _seconds(f"a reveal {where}", played.reveal, 5),
        ]
    yield Row("100 games at once for 3 rounds: the delay's 95th percentile", [], (*targets,))


def crowded(_):
    sizes = {500: 1, 200: 2, 100: 3, 50: 3, 25: 3, 1: 15}
    *found, alone = _each(*((cases.games_at_once, Lambda, games, rounds) for games, rounds in sizes.items()))
    figures, targets = [], []
    for games, played in zip(sizes, found, strict=False):
        figures.append(
            f"{games} games: turns wait {played.turn:.1f} s, and reveals {played.reveal:.1f} s; "
            f"{played.changed_promptly:.0%} of tapped messages change within {PROMPTLY} s; "
            f"${played.cost_a_tap * A_GAMES_TAPS:.4f} a game"
        )
        targets += [
            Target(f"429s a call at {games}", played.refused_a_call, 0.1, "{:.3f}", headline=False),
            Target(f"cost at {games}", played.cost_a_tap / alone.cost_a_tap, 1.5, "{:.2f}×", headline=False),
        ]
    figures.append(f"alone, a game costs ${alone.cost_a_tap * A_GAMES_TAPS:.4f}")
    yield Row("Games on Lambda, with none turned away", figures, (*targets,))


def _restless():
    return cases.games_at_once(Lambda, 500, 1, restless=True)


def _fast():
    return cases.games_at_once(Lambda, 200, 2, fast=True)


def unsent(_):
    found = dict(
        zip(("500 games that send /score", "200 fast games"), _each((_restless,), (_fast,)), strict=True)
    )
    yield Row(
        "Turns that timed out and were never sent",
        [f"{name}: {played.turns} turns, which waited {played.turn:.0f} s" for name, played in found.items()],
        tuple(_count(f"unsent in {name}", played.timed_out_unsent, 0) for name, played in found.items()),
    )


def full(_):
    paces = 2, 0.2
    for every, found in zip(
        paces, _each(*((cases.opening_games, Lambda, 160, each) for each in paces)), strict=True
    ):
        yield _full(every, *found)


def _full(every, on, refused, told, played):
    return Row(
        f"160 groups send /newgame, one every {every} s",
        [f"{refused} were turned away, the first with {on} games on; a turn waits {played.turn:.1f} s"],
        (
            _count("games short of 100", max(0, 100 - on), 0),
            _count("not told", refused - told, 0),
        ),
    )


def floods(_):
    found = _each(*((cases.behind_private_commands, kind, 20_000) for kind in HOSTS))
    yield Row(
        "A game behind 20,000 private commands: the longest wait for a turn or a reveal",
        [
            f"on {kind.name}, {rate:.0f} of them were answered a second"
            for kind, (_, rate) in zip(HOSTS, found, strict=True)
        ],
        tuple(_seconds(f"on {kind.name}", wait, 5) for kind, (wait, _) in zip(HOSTS, found, strict=True)),
    )
    figures, targets = [], []
    for members in (100, 500):
        answers, wait, read = cases.a_crowd_asks(Lambda, members)
        figures.append(f"{members} members: the courier read {read} outbox entries")
        targets += [
            _count(f"answers to {members}", len(answers), 1),
            _seconds(f"a player's reply among {members}", wait, 15),
        ]
    yield Row("Members send /rules within a minute of a game", figures, (*targets,))


def slow(_):
    rates = {kind.name: cases.calls_a_second(kind, round_trip=2) for kind in HOSTS}
    yield Row(
        "Telegram takes 2 s a call",
        [f"on {name}, {rate:.1f} calls a second" for name, rate in rates.items()],
        (
            Target(
                "calls a second short of 25", max(0, 25 - min(rates.values())), 0, "{:.1f}", headline=False
            ),
        ),
    )
    yield Row(
        "One chat takes 8 s a call",
        [],
        (_seconds("the other lanes of its batch are held", cases.held_by_a_slow_chat(8), 2),),
    )


def pests(_):
    bills = _each(*((abuse.one_account, habit, DAY) for habit in abuse.PESTS))
    yield Row(
        "A day of one account's updates, one a second, in a group with 5,000 cards",
        [],
        tuple(
            Target(habit, bill, 0.5, "${:.2f}", headline=False)
            for habit, (bill, _) in zip(abuse.PESTS, bills, strict=True)
        ),
    )
    none, hundred, all_of_them = abuse.record_sizes_as_people_come_and_go((0, 100, 500))
    yield Row(
        "500 people join and leave one game",
        [f"its record has {none} B of JSON at first, {hundred} after 100 and {all_of_them} after 500"],
        (Target("growth after the first 100", all_of_them / hundred, 1.05, headline=False),),
    )


MEASURES = {each.__name__: each for each in (hundred, crowded, unsent, full, floods, slow, pests)}
