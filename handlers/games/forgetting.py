"""Removes a person's name and figures from one group, and leaves its games playable."""

from core import moves
from core.play import engine
from core.state.game import Game
from handlers.games import groups, matches, people
from handlers.storage.chats import Group
from handlers.storage.outbox import AdminsJob, TextMessage
from handlers.storage.unit_of_work import UnitOfWork
from handlers.views.names import NAMELESS
from handlers.views.text import plain


def forget_in_group(uow: UnitOfWork, group_id: int, user: int) -> None:
    group, nameless = groups.by_id(uow, group_id), moves.Rename(user, NAMELESS)
    standing = uow.stats.edit(group.lane).people.pop(user, None)
    names = {standing.name if standing else None}
    if match := group.match:
        names |= {match.waiting.get(user), _name_in(match.game, user)}
        if user in match.waiting:
            people.stop_waiting(uow, group, user)
        if user in match.players:
            match.players[user].forgotten = True
        if group.live_match:
            matches.play(uow, group, nameless)
        else:
            match.game = engine.apply(match.game, nameless, uow.now).game
    for each in uow.finished_games.all_readable(group.lane):
        names.add(_name_in(each.game, user))
        uow.finished_games.edit(group.lane, each.game.id).game = engine.apply(
            each.game, nameless, uow.now
        ).game
    _drop_entries_naming(uow, group, user, {name for name in names if name and name != NAMELESS})


def _drop_entries_naming(uow: UnitOfWork, group: Group, user: int, names: set[str]) -> None:
    for number in uow.outbox.bodies(group.lane):
        entry = uow.outbox.get_if_readable(group.lane, number)
        item = entry.item if entry else None
        named = isinstance(item, TextMessage) and any(name in plain(item.text) for name in names)
        if named or (isinstance(item, AdminsJob) and item.request.sender.id == user):
            uow.outbox.delete(group.lane, number)


def _name_in(game: Game, user: int) -> str | None:
    return seat.name if (seat := game.seat(user)) else None
