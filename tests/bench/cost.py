"""The bill for one whole game, and for a daily dilemma, from every request that they make."""

from collections import Counter

from handlers.games.sweep import SWEEP_EVERY
from handlers.storage.record import DAY, HOUR
from tests.bench.bots import Ours
from tests.bench.figures import Row, Target
from tests.bench.players import play
from tests.rehearsal.triggers import SCHEDULED_EVENT
from tests.support.dilemmas import dailies, set_daily
from tests.support.party import Party

PLAYERS = 8
THINKING = 3, 25
"""Seconds that a person takes over a turn."""
DAYS = 5
AFTERMATH = 20 * 60
"""Long enough for the last timer to ring."""

PRICES = {  # Dollars in us-east-1, on arm64 and on demand, with no free tier.
    "Lambda calls": 0.20e-6,
    "GB-seconds": 0.0000133334,
    "write units": 0.625e-6,
    "read units": 0.125e-6,
    "FIFO requests": 0.50e-6,
    "standard requests": 0.40e-6,
    "secret reads": 5e-6,
}
WHOLE_CORE = 1769
"""The megabytes at which Lambda gives a function all of a core."""


def used_by(bot):
    used = Counter(bot.aws.billed)
    for function, seconds in bot.seconds.items():
        used.update({"Lambda calls": function.invocations, "GB-seconds": seconds * function.memory / 1024})
    return used


def price_of(used):
    return sum(used[item] * price for item, price in PRICES.items())


def cost(folder):
    with Ours(folder, paced=True) as bot, bot.distant():
        party = Party(bot, PLAYERS, breaks=True)
        began = bot.now()
        _gather(party)
        play(party, THINKING, until=lambda: any(" wins!" in m.text for m in party.chat.bot_messages[-3:]))
        minutes = (bot.now() - began) / 60
        bot.wait(AFTERMATH)
        bot.check()
        slowed = sum(f.processor_seconds() * (WHOLE_CORE - f.memory) / 1024 for f in bot.functions)
    used = used_by(bot)
    total = price_of(used)
    yield Row(
        f"AWS cost of a game of {PLAYERS} players to 15, pacing on",
        [
            f"{len(party.reveals)} rounds and {len(bot.telegram.taps)} taps in {minutes:.0f} minutes; "
            f"{sum(call.chat is not None for call in bot.telegram.calls)} sends and edits",
            *(
                f"{f.name} at {f.memory} MB: {f.invocations} calls, {bot.seconds[f]:.1f} s"
                for f in bot.functions
            ),
            *(f"{item:<18} {used[item]:6.0f}  ${used[item] * price:.5f}" for item, price in PRICES.items()),
            f"on paper, with Lambda's share of a core: ${total + slowed * PRICES['GB-seconds']:.5f}",
        ],
        (Target("a game", total, 0.003, "${:.4f}"),),
    )


def daily(folder):
    """The sweeps that find nothing to do are the idle stack's, and are left out."""
    with Ours(folder, paced=True) as bot, bot.distant():
        party = Party(bot, PLAYERS, breaks=True)
        bot.time_to_read = 4
        set_daily(party, city="Reykjavik")
        first_at = bot.now() - bot.now() % DAY + DAY + 9 * HOUR
        spent = []
        for day in range(DAYS + 1):  # The first has the cold starts.
            bot.wait(first_at + day * DAY - SWEEP_EVERY - bot.now())
            spent.append(price_of(used_by(bot)))
            bot.invoke(bot.clock, SCHEDULED_EVENT)
            for person in party.people:
                bot.wait(HOUR)
                party.tap(person, "A", dailies(party)[day])
        bot.check()
    month = (price_of(used_by(bot)) - spent[1]) * 30 / DAYS
    yield Row(
        f"AWS cost of a daily dilemma on which {PLAYERS} people vote, an hour apart",
        [f"{DAYS} days, scaled to 30"],
        (Target("a daily dilemma's month", month, 0.01, "${:.4f}", headline=False),),
    )


def _gather(party):
    """As `Party.start`, with time for each tap to show."""
    party.say(party.host, "/newgame 15")
    for person in party.people:
        party.world.wait(THINKING[0])
        if person is not party.host:
            party.tap(person, "Join", party.lobby)
    party.tap(party.host, "Start", party.lobby)
