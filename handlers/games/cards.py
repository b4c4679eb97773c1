"""A group's own deck, and the cards of one game."""

from collections import OrderedDict
from collections.abc import Sequence

from core.decks import catalogue
from core.decks.catalogue import CUSTOM, FIRST_CUSTOM
from core.decks.pile import Pile
from core.dice import shuffled
from core.model import CardId
from core.state.game import Game
from handlers.storage.chats import Group
from handlers.storage.decks import PAGE, CardKey, SnapshotPage, own_key, pages
from handlers.storage.record import Unreadable
from handlers.storage.stats import Seen
from handlers.storage.unit_of_work import UnitOfWork
from infra.deckfiles.limits import fold

CACHED_PAGES = 200


def own_deck(uow: UnitOfWork, group: Group) -> list[str]:
    return [card for page in uow.deck_pages.all(group.lane) for card in page.cards] if group.own_cards else []


def new_cards(cards: Sequence[str], held: Sequence[str]) -> list[str]:
    known = set(map(fold, held))
    return [card for card in cards if fold(card) not in known]


def save_own_deck(uow: UnitOfWork, group: Group, cards: Sequence[str]) -> None:
    """Writes only the pages that change."""
    filled = pages(cards)
    for number, page in enumerate(filled):
        uow.deck_pages.edit(group.lane, number).cards = page
    for number in range(len(filled), -(-group.own_cards // PAGE)):
        uow.deck_pages.delete(group.lane, number)
    group.own_cards = len(cards)
    group.deck_version += 1


def deal(uow: UnitOfWork, group: Group, game: Game) -> Pile:
    """The pile for a game that is starting. Takes the snapshot of the group's own cards."""
    seen = (uow.seen.get_if_readable(group.lane) or Seen()).cards
    decks = [deck for deck in game.options.decks if deck != CUSTOM]
    ids = {str(card.id): card.id for deck in decks for card in catalogue.cards(deck)}
    if CUSTOM in game.options.decks:
        texts = {own_key(text): text for text in own_deck(uow, group)}
        # With the cards seen lately side by side, the pile stores them as one run of bits.
        recency = {key: place for place, key in enumerate(seen)}
        keys = sorted(shuffled(texts, game.seed, "snapshot"), key=lambda key: recency.get(key, len(seen)))
        ids |= {key: FIRST_CUSTOM + place for place, key in enumerate(keys)}
        for number, page in enumerate(pages([texts[key] for key in keys])):
            uow.snapshot_pages.put(SnapshotPage(cards=page), group.lane, game.id, number)
    return Pile.of(list(ids.values()), [ids[key] for key in seen if key in ids])


class GameCards:
    """Looks up the cards of one game, reading a record only when one is needed."""

    def __init__(self, uow: UnitOfWork, group: Group, game_id: str) -> None:
        self._uow, self._group, self._game_id = uow, group, game_id

    def text(self, card: CardId) -> str:
        if card < FIRST_CUSTOM:
            return catalogue.text(card, self._group.settings.language)
        number, place = divmod(card - FIRST_CUSTOM, PAGE)
        return self._page(number)[place]

    def key(self, card: CardId) -> CardKey:
        return str(card) if card < FIRST_CUSTOM else own_key(self.text(card))

    def _page(self, number: int) -> list[str]:
        # A stored snapshot never changes, so the process keeps it: a big deck adds no reads to a tap.
        cache: OrderedDict[object, list[str]] = self._uow.services.cache.setdefault("pages", OrderedDict())
        place = self._group.lane, self._game_id, number
        if place in cache:
            cache.move_to_end(place)
            return cache[place]
        page = self._uow.snapshot_pages.get(*place)
        if page is None:
            raise Unreadable("A page of the game's own cards is missing")
        if not self._uow.snapshot_pages.is_unsaved(*place):
            cache[place] = page.cards
            if len(cache) > CACHED_PAGES:
                cache.popitem(last=False)
        return page.cards
