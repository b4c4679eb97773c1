"""What a failed or late call to Telegram means for a game. It goes back in as an ordinary move."""

from core import moves
from core.state.game import Game
from handlers.games import groups, matches, people
from handlers.storage.chats import Group
from handlers.storage.keys import Destination, GroupLane, Lane, PrivateChat
from handlers.storage.outbox import TextMessage
from handlers.storage.unit_of_work import UnitOfWork
from handlers.views.names import group_title
from handlers.views.words import words
from infra.telegram import errors

GRACE = 2
"""Seconds. Any turn takes a moment to arrive, and that is not worth a write and an edit of the board."""


def learn(uow: UnitOfWork, lane: Lane, chat: Destination, failure: errors.TelegramFailure) -> None:
    if isinstance(chat, PrivateChat):
        never_started = isinstance(failure, errors.NeverStarted)
        if isinstance(lane, GroupLane):
            people.lose_touch_in(uow, groups.by_id(uow, lane.id), chat.id, never_started=never_started)
        people.lose_touch(uow, chat.id, never_started=never_started)
        return
    group = groups.by_id(uow, lane.id)
    if chat != group.destination:
        return
    match failure:
        case errors.Upgraded(chat=int(new_chat)):
            groups.follow_upgrade(uow, group, new_chat)
        case errors.BotRemoved():
            groups.set_removed(uow, group, True)
        case errors.TopicGone():
            groups.leave_topic(group)
        case errors.CannotPost():
            _tell_host(uow, group)


def _tell_host(uow: UnitOfWork, group: Group) -> None:
    """Or the next player, if the host cannot be reached."""
    if (match := group.live_match) is None:
        return
    present = [user for user in (match.game.host, *match.players) if user and match.game.is_present(user)]
    if (user := next((user for user in present if people.look_up(uow, user).reachable), None)) is None:
        return
    host = people.by_id(uow, user)
    _ = words(host.language)
    text = _(
        "⚠️ I cannot post in {group}. Ask an admin to unmute me, or to reopen the topic. "
        "The game goes on here, and I will catch the group up.",
        group=group_title(_, group.title),
    )
    uow.outbox.add(host, TextMessage(text=text, rings=True))


def delay(game: Game, until: float, *, unsent: bool) -> moves.TurnDelayed | None:
    """The move that gives a phase its full time from `until`, if it has noticeably less."""
    if game.round is None or game.round.wait.deadline is None or game.paused_at:
        return None
    if game.round.wait.deadline - until >= (game.options.seconds_for(game.round.phase.name) or 0) - GRACE:
        return None
    return moves.TurnDelayed(game.round.number, game.round.phase.name, until, unsent)


def give_time(uow: UnitOfWork, lane: Lane, game_id: str, move: moves.TurnDelayed) -> bool:
    """Returns whether the deadline moved."""
    group = groups.by_id(uow, lane.id)
    return group.live_game is not None and group.live_game.id == game_id and matches.play(uow, group, move)


def allow_another_export(uow: UnitOfWork, lane: Lane) -> None:
    groups.by_id(uow, lane.id).last_export = None
