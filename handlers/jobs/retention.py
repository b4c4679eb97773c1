"""Starts the lifetime of a finished game's records, or of a group's once the bot is removed."""

from functools import partial

from handlers.games.timers import transact_from
from handlers.jobs.forgetting import finish_after_game
from handlers.services import Services
from handlers.storage.chats import Group
from handlers.storage.keys import GroupLane
from handlers.storage.outbox import RetentionJob
from handlers.storage.record import Since
from handlers.storage.repository import unless_unreadable
from handlers.storage.unit_of_work import UnitOfWork


def set_lifetimes(services: Services, group: Group, number: int, job: RetentionJob) -> None:
    for user in job.forgotten:
        with unless_unreadable():
            transact_from(services, group.lane, partial(finish_after_game, group=group, user=user))
    uow = UnitOfWork(services)
    if job.game:
        uow.set_lifetimes(Since.GAME_ENDED, group.lane, job.game)
    else:
        # An upgraded group has a record under each of its ids.
        for lane in dict.fromkeys([group.lane, GroupLane(group.chat)]):
            uow.set_lifetimes(Since.BOT_REMOVED, lane, running=group.removed)
    uow.outbox.delete(group.lane, number)
    uow.commit()
