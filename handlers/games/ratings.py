"""The ratings that a game's stand-ins play by: the decks' own, moved by the group's past votes."""

from core.decks.catalogue import CUSTOM, deck_of
from core.decks.ids import FIRST_CUSTOM, bare
from core.model import CardId
from core.standins.ratings import rated
from core.state.game import is_stand_in
from handlers.storage.chats import Group
from handlers.storage.decks import PAGE, own_key
from handlers.storage.match import Match
from handlers.storage.repository import unless_unreadable
from handlers.storage.unit_of_work import UnitOfWork

MOST_TASTES = 400
"""Every tap writes them, so a match keeps only the strongest."""


class StandInRatings:
    """The group's tastes are a large record. A match gets its own short copy, so that no turn reads it."""

    def __init__(self, uow: UnitOfWork, group: Group, match: Match) -> None:
        self._uow, self._group, self._match = uow, group, match

    def dread(self, card: CardId) -> float:
        return rated(card) + self._tastes().get(bare(card), 0)

    def prepare(self) -> None:
        """Make the copy with the move that brings a stand-in into play, and not with a later turn."""
        game = self._match.game
        if game.started and any(is_stand_in(seat.id) for seat in game.seats):
            self._tastes()

    def _tastes(self) -> dict[CardId, float]:
        if self._match.tastes is None:
            self._match.tastes = {}
            with unless_unreadable():
                strongest = sorted(self._shifts().items(), key=lambda taste: -abs(taste[1]))[:MOST_TASTES]
                self._match.tastes = {card: shift for card, shift in sorted(strongest) if shift}
        return self._match.tastes

    def _shifts(self) -> dict[CardId, float]:
        game, lane = self._match.game, self._group.lane
        if (tastes := self._uow.tastes.get(lane)) is None:
            return {}
        ids = {
            key: int(key) for key in tastes.cards if key.isdigit() and deck_of(int(key)) in game.options.decks
        }
        snapshot = self._uow.snapshot_pages.all(lane, game.id) if CUSTOM in game.options.decks else []
        for number, page in enumerate(snapshot):
            ids |= {own_key(text): card for card, text in enumerate(page.cards, FIRST_CUSTOM + number * PAGE)}
        return {card: tastes.cards[key].shift for key, card in ids.items() if key in tastes.cards}
