"""Removes a person's votes, and their name and figures from each of their groups. Games stay playable."""

import logging
from functools import partial

from core import moves
from core.play import engine
from core.state.game import Game
from handlers.games import groups, matches, people
from handlers.games.dilemmas import votes
from handlers.games.timers import transact_from
from handlers.services import Services
from handlers.storage.chats import Group
from handlers.storage.keys import PersonLane
from handlers.storage.outbox import AdminsJob, ForgetJob, MembersJob, TextMessage
from handlers.storage.record import Unreadable
from handlers.storage.unit_of_work import UnitOfWork, transact
from handlers.views.names import NAMELESS
from handlers.views.words import words

log = logging.getLogger(__name__)

STEPS_A_WAKE = 20
RECORDS_A_STEP = 20
"""Of each kind, which keeps a step well within one transaction."""


def forget(services: Services, user: int, number: int) -> bool:
    """Takes the job's next steps. Returns whether it is finished."""
    lane = PersonLane(user)
    for _ in range(STEPS_A_WAKE):
        if not transact_from(services, lane, partial(_step, user=user, number=number)):
            services.store.scrub()
            transact(services, partial(_finish, user=user, number=number))
            return True
    uow = UnitOfWork(services)
    uow.wakes.add(lane)
    uow.commit()
    return False


def finish_after_game(uow: UnitOfWork, group: Group, user: int) -> None:
    """Their seat was the last thing that their record was kept for."""
    person = people.by_id(uow, user)
    if group.id not in [each.id for each in people.playing_in(uow, person)] and group.id in person.groups:
        person.groups.remove(group.id)  # The first release kept it there during the game.
        person.has_played &= bool(person.groups)
        person.forgotten |= not person.groups


def _job(uow: UnitOfWork, user: int, number: int) -> ForgetJob | None:
    if uow.outbox.get(PersonLane(user), number) is None:
        return None
    job = uow.outbox.edit(PersonLane(user), number).item
    return job if isinstance(job, ForgetJob) else None


def _step(uow: UnitOfWork, user: int, number: int) -> bool:
    """Returns whether there was anything left to do."""
    if (job := _job(uow, user, number)) is None:
        return False
    if not job.groups:
        return votes.forget_some(uow, user)
    try:
        if not _forget_in(uow, groups.by_id(uow, job.groups[0]), user):
            return True
    except Unreadable as error:
        log.error("Could not forget someone in one group: %s", error)
        job.unreadable.append(job.groups[0])
    del job.groups[0]
    return True


def _forget_in(uow: UnitOfWork, group: Group, user: int) -> bool:
    """Returns whether the group is done."""
    nameless = moves.Rename(user, NAMELESS)
    people.stop_inviting(uow, group, user)
    if match := group.match:
        if user in match.waiting:
            people.stop_waiting(uow, group, user)
        if user in match.players:
            match.players[user].forgotten = True
        if group.live_match:
            matches.play(uow, group, nameless)
        else:
            match.game = engine.apply(match.game, nameless, uow.now).game
    games = [each.game for each in uow.finished_games.all_readable(group.lane) if _names(each.game, user)]
    for game in games[:RECORDS_A_STEP]:
        uow.finished_games.edit(group.lane, game.id).game = engine.apply(game, nameless, uow.now).game
    entries = [number for number in uow.outbox.bodies(group.lane) if _is_about(uow, group, number, user)]
    for number in entries[:RECORDS_A_STEP]:
        uow.outbox.delete(group.lane, number)
    uow.stats.edit(group.lane).people.pop(user, None)
    return max(len(games), len(entries)) <= RECORDS_A_STEP


def _names(game: Game, user: int) -> bool:
    return (seat := game.seat(user)) is not None and seat.name != NAMELESS


def _is_about(uow: UnitOfWork, group: Group, number: int, user: int) -> bool:
    entry = uow.outbox.get_if_readable(group.lane, number)
    if entry and isinstance(entry.item, AdminsJob | MembersJob):
        return entry.item.request.sender.id == user
    return entry is not None and isinstance(entry.item, TextMessage) and user in entry.item.about


def _finish(uow: UnitOfWork, user: int, number: int) -> None:
    if (job := _job(uow, user, number)) is None:
        return
    uow.outbox.delete(PersonLane(user), number)
    _, person = words(job.language), people.by_id(uow, user)
    if job.unreadable:
        person.groups = list(dict.fromkeys([*person.groups, *job.unreadable]))
        person.has_played = True  # So that the list lasts until they ask again.
        text = _("⚠️ I could not reach the records of some of your groups. Send /forgetme again later.")
    else:
        text = _("🗑 Done. Your name, birthday, stats and votes are gone.")
    if people.playing_in(uow, person):
        text += " " + _("You keep your seat, without a name, until the game ends.")
    uow.outbox.add(person, TextMessage(text=text, replaces=job.replaces))
