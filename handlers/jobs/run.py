"""Runs one job. Each takes its entry out of the outbox with its effect, so that it happens once."""

from typing import assert_never

from handlers.jobs.admins import check_admins
from handlers.jobs.imports import stage_import
from handlers.jobs.retention import set_lifetimes
from handlers.services import Services
from handlers.storage.chats import Group
from handlers.storage.outbox import AdminsJob, ImportJob, Job, RetentionJob
from infra.telegram.messages import Messenger


async def run_job(services: Services, messenger: Messenger, group: Group, number: int, job: Job) -> None:
    match job:
        case AdminsJob():
            await check_admins(services, messenger, group, number, job)
        case ImportJob():
            await stage_import(services, messenger, group, number, job)
        case RetentionJob():
            set_lifetimes(services, group, number, job)
        case _:
            assert_never(job)
