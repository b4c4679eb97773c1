"""Gathers what the views need from the store. Secrets are filtered out here, before anything is drawn."""

from collections.abc import Container, Iterator

from core.state.game import Game
from core.visibility import public_game, seat_view
from handlers.games.cards import GameCards
from handlers.storage.chats import Group
from handlers.storage.match import Match
from handlers.storage.questions import Questions
from handlers.storage.record import DAY
from handlers.storage.unit_of_work import UnitOfWork
from handlers.views.board import board_key
from handlers.views.game_view import GameView, PlayerView
from handlers.views.screen import Screen
from handlers.views.screens import group_screens, private_screens


def screens_of(uow: UnitOfWork, group: Group, shown: Container[str] = ()) -> list[Screen]:
    """Every message that should exist for the group's game. `shown` has the keys of the group's screens."""
    match = group.match
    if match is None or (match.game.ending and uow.now - match.game.touched > DAY):
        return []
    view = game_view(uow, group, match.game, shown)
    found = [] if group.removed else list(group_screens(view))
    for player in _player_views(view, match):
        found += private_screens(view, player)
    return found


def game_view(uow: UnitOfWork, group: Group, game: Game, shown: Container[str] = ()) -> GameView:
    public, lane = public_game(game), group.lane
    unclosed = [number for number in range(1, game.rounds_played) if board_key(game.id, number) in shown]
    stored = [uow.finished_rounds.get_if_readable(lane, game.id, number) for number in unclosed]
    behind = [finished.reveal for finished in stored if finished]
    asked_in = [each.number for each in (*behind, public.last, public.round) if each and each.questions]
    return GameView(
        group=group.id,
        chat=group.destination,
        title=group.title,
        language=group.settings.language,
        game=public,
        waiting=group.match.waiting if group.match else {},
        board_copies=group.match.board_copies if group.match else 0,
        card_text=GameCards(uow, group, game.id).text,
        bot=uow.identity.current().username,
        questions={
            number: (uow.questions.get_if_readable(lane, game.id, number) or Questions()).exchanges
            for number in asked_in
        },
        behind=behind,
    )


def _player_views(view: GameView, match: Match) -> Iterator[PlayerView]:
    for seat in view.game.seats:
        if (player := match.players.get(seat.id)) and player.reachable:
            own = seat_view(match.game, seat.id, view.game.round) if view.game.round else None
            yield PlayerView(seat, player.language, player.copies, player.last_tap, own)
