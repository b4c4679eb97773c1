"""Runs one job. Each takes its entry out of the outbox with its effect, so that it happens once."""

from typing import assert_never

from handlers.games import groups
from handlers.jobs.forgetting import forget
from handlers.jobs.imports import stage_import
from handlers.jobs.members import check_admins, check_members
from handlers.jobs.retention import set_lifetimes
from handlers.services import Services
from handlers.storage.chats import ChatRecord, Group
from handlers.storage.keys import Lane
from handlers.storage.outbox import (
    AdminsJob,
    ForgetJob,
    ImportJob,
    Job,
    MembersJob,
    RetentionJob,
    TextMessage,
)
from handlers.storage.record import Damaged
from handlers.storage.unit_of_work import UnitOfWork, transact
from infra.telegram.messages import Messenger


async def run_job(services: Services, messenger: Messenger, chat: ChatRecord, number: int, job: Job) -> bool:
    """Returns whether it is finished."""
    if isinstance(job, ForgetJob):
        return forget(services, chat.id, number)
    if not isinstance(chat, Group):
        raise Damaged("A person's outbox holds a group's job")
    match job:
        case AdminsJob():
            await check_admins(services, messenger, chat, number, job)
        case MembersJob():
            await check_members(services, messenger, chat, number, job)
        case ImportJob():
            await stage_import(services, messenger, chat, number, job)
        case RetentionJob():
            set_lifetimes(services, chat, number, job)
        case _:
            assert_never(job)
    return True


def apologise(services: Services, lane: Lane, job: Job) -> None:
    """Tell the group that a job which someone there was waiting for has been given up."""
    if not isinstance(job, AdminsJob | MembersJob | ImportJob):
        return
    topic = job.topic if isinstance(job, ImportJob) else job.request.origin.topic

    def tell(uow: UnitOfWork) -> None:
        group = groups.by_id(uow, lane.id)
        _ = groups.words_of(uow, group)
        text = _("⚠️ I could not finish something that was asked of me here. Please try it again.")
        uow.outbox.add(group, TextMessage(text=text, topic=topic, essential=True))

    transact(services, tell)
