"""Gathers what the views need from the store. Secrets are filtered out here, before anything is drawn."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from core.state.game import Game
from core.visibility import public_game, seat_view
from handlers.buttons import message_in_group
from handlers.games import audience
from handlers.games.cards import GameCards
from handlers.storage.chats import Group
from handlers.storage.ledger import ChatLedger, Ledger
from handlers.storage.match import Match
from handlers.storage.questions import Questions
from handlers.storage.record import DAY
from handlers.storage.unit_of_work import UnitOfWork
from handlers.views.game_view import GameView, PlayerView
from handlers.views.lobby import invitation, lobby_key
from handlers.views.reveal import games_with_reveals, reveal_key
from handlers.views.screen import Screen
from handlers.views.screens import group_screens, private_screens, reveals, turn_in_the_group


def screens_of(uow: UnitOfWork, group: Group, ledger: Ledger) -> list[Screen]:
    """Every message that should exist for the group's game."""
    match = group.match
    if match is None or (match.game.ending and uow.now - match.game.touched > DAY):
        return []
    view = game_view(uow, group, match.game, ledger)
    in_the_group = () if group.removed else group_screens(view)
    # New buttons arrive under the finger, where the second half of a double tap would hit them.
    moment = uow.services.reaction_time
    steady_at = match.tapped_at + moment
    found = [replace(each, copy_asked_by=match.copy_asked_by, not_before=steady_at) for each in in_the_group]
    found += _reveals_left_over(uow, group, ledger, match.game.id)
    for player in _player_views(view, match, match.players):
        steady_at = match.players[player.id].last_tap_at + moment
        found += [
            replace(screen, not_before=steady_at) if screen.buttons else screen
            for screen in private_screens(view, player)
        ]
    if lobby_key(match.game.id) in ledger.of(group.destination).screens:  # An invitation links to it.
        found += [invitation(view, user, language) for user, language in match.invited.items()]
    return found


def own_screens(uow: UnitOfWork, group: Group, user: int) -> list[Screen]:
    """One player's screens in the game that is on, without drawing anyone else's."""
    return [screen for drawn_from in _one_player(uow, group, user) for screen in private_screens(*drawn_from)]


def own_turn(uow: UnitOfWork, group: Group, user: int) -> Screen | None:
    """The turn that the game is waiting for them to play, as My cards shows it."""
    return next((turn_in_the_group(*drawn_from) for drawn_from in _one_player(uow, group, user)), None)


def game_view(
    uow: UnitOfWork, group: Group, game: Game, ledger: Ledger | None = None, also_round: int = 0
) -> GameView:
    """Without the ledger it has no audience and no link. `also_round` is an earlier one to draw."""
    public, lane = public_game(game), group.lane
    match = (
        group.match if group.match and group.match.game.id == game.id else Match(game=game, opened_by=None)
    )
    shown = ledger.of(group.destination) if ledger else ChatLedger()
    earlier = [
        number
        for number in range(1, game.rounds_played)
        if number == also_round or reveal_key(game.id, number) in shown.screens
    ]
    stored = [uow.finished_rounds.get_if_readable(lane, game.id, number) for number in earlier]
    behind = [finished.reveal for finished in stored if finished]
    asked_in = [each.number for each in (*behind, public.last, public.round) if each and each.questions]
    return GameView(
        group=group.id,
        chat=group.destination,
        title=group.title,
        settings=group.settings,
        own_cards=group.own_cards,
        game=public,
        waiting=match.waiting,
        invited=match.invited,
        opened_by=match.opened_by,
        started_too_soon=match.started_too_soon,
        tells_of_new_decks=match.tells_of_new_decks,
        warned_of=match.warned_of,
        board_copies=match.board_copies,
        notice_copies=match.notice_copies,
        card_text=GameCards(uow, group, game.id).text,
        audience=partial(audience.count, uow, group, game.id, ledger) if ledger else lambda _: (0, 0),
        bot=uow.identity.current().username,
        link=message_in_group(group.chat, shown.landmark),
        questions={
            number: (uow.questions.get_if_readable(lane, game.id, number) or Questions()).exchanges
            for number in asked_in
        },
        behind=behind,
    )


def _reveals_left_over(uow: UnitOfWork, group: Group, ledger: Ledger, current: str) -> Iterator[Screen]:
    """A lobby can open before the last game's reveals have all lost their buttons."""
    for game_id in sorted(games_with_reveals(ledger.of(group.destination).screens) - {current}):
        if finished := uow.finished_games.get_if_readable(group.lane, game_id):
            yield from reveals(game_view(uow, group, finished.game, ledger))


def _one_player(uow: UnitOfWork, group: Group, user: int) -> Iterator[tuple[GameView, PlayerView]]:
    if (match := group.live_match) and user in match.players:
        view = game_view(uow, group, match.game)
        yield from ((view, player) for player in _player_views(view, match, [user]))


def _player_views(view: GameView, match: Match, users: Iterable[int]) -> Iterator[PlayerView]:
    seats = {seat.id: seat for seat in view.game.seats}
    for user in users:
        if (player := match.players[user]).reachable:
            asked = match.writing_now(user)
            yield PlayerView(
                id=user,
                seat=seats.get(user),
                own=seat_view(match.game, user, view.game.round)
                if view.game.round and user in seats
                else None,
                language=player.language,
                copies=player.copies,
                played_in_group=player.played_in_group,
                last_tap=player.last_tap,
                prompted_at=player.prompted_at,
                writing_since=asked.at if asked else None,
                draft=asked.draft if asked else "",
                lost_seat=player.lost_seat,
                judges_for_their_birthday=user == match.birthday_judge,
            )
