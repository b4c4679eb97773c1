"""Which dilemma a group is asked next."""

from core.decks import catalogue, pairs
from core.decks.catalogue import CUSTOM
from core.decks.ids import PLAYER
from handlers.games.cards import own_deck
from handlers.storage.chats import Group
from handlers.storage.decks import own_key
from handlers.storage.polls import Dilemma, Met
from handlers.storage.repository import unless_unreadable
from handlers.storage.unit_of_work import UnitOfWork

OWN_CARD_ONE_IN = 4
MOST_OWN_CARDS = 200
"""Between one time through the pairs and the next."""


def for_group(uow: UnitOfWork, group: Group) -> Dilemma:
    met, defaults, chance = uow.met.edit(group.lane), group.settings.defaults, uow.services.entropy
    if (game := group.live_game) and not game.options.adult:  # There may be children at the table.
        defaults = game.options
    pair, now_met = pairs.draw(met.pairs, chance(), adult=defaults.adult)
    if CUSTOM in defaults.decks and chance() % OWN_CARD_ONE_IN == 0 and (own := _own_card(uow, group, met)):
        return Dilemma(words=(own, catalogue.text(pair.cards[1], group.settings.language)))
    if now_met & met.pairs != met.pairs:  # The pairs have begun again.
        met.own_cards = []
    met.pairs = now_met
    return Dilemma(pair=pair.number)


def _own_card(uow: UnitOfWork, group: Group, met: Met) -> str | None:
    with unless_unreadable():
        used = set(met.own_cards)
        fresh = [card for card in own_deck(uow, group) if PLAYER not in card and own_key(card) not in used]
        if fresh and len(used) < MOST_OWN_CARDS:
            card = fresh[uow.services.entropy() % len(fresh)]
            met.own_cards.append(own_key(card))
            return card
    return None
