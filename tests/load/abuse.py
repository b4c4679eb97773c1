"""What one account, or a stream of them, can do to the owner's bill."""

import itertools
import random
import string
from dataclasses import replace

from core import moves
from handlers.games import groups, matches, people
from handlers.games.cards import save_own_deck
from handlers.storage.decks import own_key
from handlers.storage.unit_of_work import transact
from tests.bench.cost import price_of
from tests.load.hosts import Lambda, Run
from tests.load.tables import Tables


def _heaviest_deck(cards):
    """As long as cards may be, and with nothing to compress."""
    dice = random.Random(1)
    return ["".join(dice.choices(string.ascii_letters + "àéîõüßñç", k=120)) for _ in range(cards)]


def _removing(pest, chat, deck):
    panel = chat.last
    for card in itertools.cycle(deck):
        yield pest.tap_data(panel, f"remove:0::0:0.{own_key(card)}")
        yield pest.tap_data(panel, f"undo:0::0:0.{own_key(card)}")


def _importing(pest, chat, deck):
    file = "\n".join(deck).encode()
    kept = pest.send_document(chat, "cards.txt", file, "/deck")
    while True:
        yield pest.say(chat, "/deck", reply_to=kept)


def _coming_and_going(pest, chat, deck):
    while True:
        yield chat.kick_bot()
        yield chat.add_bot()


def _opening_games(pest, chat, deck):
    for command in itertools.cycle(("/newgame custom", "/endgame")):
        yield pest.say(chat, command)


def _asking_in_private(pest, chat, deck):
    while True:
        yield pest.tell_bot("/help")


PESTS = {
    "removes a card and puts it back": _removing,
    "imports a file": _importing,
    "removes the bot and adds it": _coming_and_going,
    "opens a lobby and ends it": _opening_games,
    "sends /help in private": _asking_in_private,
}


def one_account(habit, seconds, cards=5000):
    """An admin with a full deck sends an update a second. Gives the bill, and if they were told."""
    with Lambda() as host:
        pest, deck = host.telegram.person("Pest", started=True), _heaviest_deck(cards)
        chat = host.telegram.group("Mine", [pest])
        host.settle()
        host.later(
            0, transact, host.services, lambda uow: save_own_deck(uow, groups.by_id(uow, chat.id), deck)
        )
        pest.say(chat, "/deck")
        host.settle()
        host.used.clear()
        steps = PESTS[habit](pest, chat, deck)
        for _ in range(seconds):
            next(steps)
            host.wait(1)
        said = [tap.text for tap in host.telegram.taps.values()] + [
            call.params.get("text") or "" for call in host.telegram.calls
        ]
        return price_of(host.used), any("Slow down" in text for text in said)


def record_sizes_as_people_come_and_go(counts):
    """The bytes of a game's record, as JSON, after each of those numbers of visitors."""
    with Run() as host:
        [chat], sizes = Tables(host).start(1, over=0).chats, []
        host.settle()
        services = replace(host.services, store=host.store)

        def visit(uow):
            group, visitor = groups.by_id(uow, chat.id), host.telegram.person("Visitor", started=True)
            people.seat(uow, group, people.by_id(uow, visitor.id), f"Visitor {visitor.id % 1000}")
            matches.play(uow, group, moves.Leave(visitor.id))

        for number in range(max(counts) + 1):
            if number in counts:
                sizes.append(len(host.store.get(f"g{chat.id}", "head").body))
            host.later(0, transact, services, visit)
            host.wait(0.01)
        return sizes
