"""Each load, at any size. `make bench` runs them in full, and test_load.py runs them small."""

import statistics
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from core.state.options import Options, Pace
from handlers.courier.courier import Courier
from handlers.games import groups
from handlers.storage.keys import GroupLane
from handlers.storage.queue_messages import Wake
from handlers.storage.unit_of_work import UnitOfWork
from tests.bench.cost import price_of
from tests.load.hosts import Lambda
from tests.load.tables import Tables

A_ROUND = 90
"""Seconds, about. Games that begin over that long are evenly out of step."""
TO_CATCH_UP = 45


def p95(seconds):
    return statistics.quantiles(seconds, n=20, method="inclusive")[-1] if len(seconds) > 1 else seconds[0]


class Played(NamedTuple):
    turn: float
    """Seconds of delay, at the 95th percentile."""
    reveal: float
    refused_a_call: float
    cost_a_tap: float
    timed_out_unsent: int
    turns: int
    changed_promptly: float
    """The share of tapped messages."""


def _played(tables):
    host = tables.host
    statuses = Counter(call.status for call in host.telegram.calls if call.chat)
    return Played(
        p95(tables.turn_delays),
        p95(tables.reveal_delays),
        statuses[429] / statuses[200],
        price_of(host.used) / tables.taps if isinstance(host, Lambda) else 0,
        tables.timed_out_unsent,
        len(tables.turn_delays),
        statistics.mean(tables.changed_promptly),
    )


def games_at_once(kind, games, rounds, over=A_ROUND, *, fast=False, restless=False):
    with kind() as host:
        options = Options(target=50, pace=Pace.FAST if fast else Pace.NORMAL)
        return _played(Tables(host, options, restless=restless).start(games, over).play(rounds))


def calls_left_once_it_eases(kind, games):
    """After a round everyone pauses. Gives the calls that a courier with no limits could still make."""
    with kind() as host:
        tables = Tables(host).start(games, over=0).play(1)
        tables.is_playing = False
        for chat in tables.chats:
            chat.owner.say(chat, "/pause")
        host.wait(61 + TO_CATCH_UP)
        before = len(host.telegram.calls)
        host.telegram.rate_limits = False
        courier = Courier(replace(host.services, store=host.store, paced=False), host.messenger)
        for chat in tables.chats:
            host.loop.run_until_complete(courier.deliver(Wake(lane=GroupLane(chat.id)).dump()))
        return host.telegram.calls[before:]


def opening_games(kind, groups_asking, every):
    """Each starts if it can. Gives the games on at the first refusal, the refusals, and those told."""
    with kind() as host:
        tables, on_at_refusals, refused = Tables(host), [], []

        def start_if_it_opened(chat):
            if groups.by_id(UnitOfWork(replace(host.services, store=host.store)), chat.id).live_game:
                tables.chats.append(chat)
                tables.begin(chat)
            else:
                on_at_refusals.append(len(tables.chats))
                refused.append(chat)

        for place in range(groups_asking):
            chat = tables.gather()
            host.later(place * every, chat.owner.say, chat, "/newgame 50")
            host.later(place * every + every / 2, start_if_it_opened, chat)
        host.wait(groups_asking * every + A_ROUND)
        told = sum("too busy" in chat.transcript() for chat in refused)
        return min(on_at_refusals, default=None), len(refused), told, _played(tables)


def _strangers_send(host, count, command="/help"):
    for _ in range(count):
        host.telegram.person("Stranger").tell_bot(command)
        host.take_updates()


def behind_private_commands(kind, commands, rounds=2):
    """Gives the longest wait for a turn or reveal, and the strangers answered a second."""
    with kind() as host:
        tables = Tables(host).start(1, over=0)
        host.later(1, _strangers_send, host, commands)
        tables.play(rounds)
        answers = [
            call.at
            for call in host.telegram.calls
            if call.status == 200 and "Commands" in call.params.get("text", "")
        ]
        return max(tables.turn_delays + tables.reveal_delays), (most := len(answers) * 3 // 4) / (
            answers[most] - answers[0]
        )


def a_crowd_asks(kind, members, command="/rules"):
    """Within a minute of a game. Gives the answers, a player's longest wait, and the entries read."""
    with kind() as host:
        tables, read = Tables(host).start(1, over=0), []
        [chat], query = tables.chats, host.store.query
        host.store.query = lambda *place: read.extend(found := query(*place)) or found
        for place in range(members):
            host.later(10 + 60 * place / members, host.telegram.person(f"Fan {place}").say, chat, command)
        waits = []
        for player, card in zip(chat.members, ("Lick a bus", "Hug a cactus", "Eat a sock"), strict=False):
            host.wait(23)
            asked = player.say(chat, f"/addcard {card}")
            host.wait_until(lambda card=card: any(card in message.text for message in chat.bot_messages))
            waits.append(chat.find(card).at - asked.at)
        host.wait(A_ROUND)
        answers = [
            message
            for message in chat.bot_messages
            if "How to play" in message.text or "Fan " in message.text
        ]
        return answers, max(waits), len(read)


def calls_a_second(kind, round_trip, seconds=30):
    """With more private replies waiting than can be sent."""
    with kind() as host:
        host.messenger.round_trip = lambda _: round_trip
        host.later(0, _strangers_send, host, 30 * (seconds + 10))
        host.wait(round_trip + seconds)
        return sum(
            call.status == 200 for call in host.telegram.calls if call.at < host.now() - round_trip / 2
        ) / (seconds + round_trip / 2)


def held_by_a_slow_chat(round_trip, games=5):
    """Their first wakes share a batch. Gives the longest that one of the other lanes was held."""
    with Lambda() as host:
        tables = Tables(host).start(games, over=0)
        slow, *others = tables.chats
        host.messenger.round_trip = lambda chat, usual=host.messenger.round_trip: (
            round_trip if chat == slow.id else usual(chat)
        )
        host.wait(A_ROUND / 2)
        assert host.longest_hold[f"g{slow.id}"] >= round_trip
        return max(host.longest_hold[f"g{chat.id}"] for chat in others)
