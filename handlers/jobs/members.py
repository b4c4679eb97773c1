"""Asks Telegram about a group's admins or members, then carries out the request that was waiting to know."""

import asyncio
import logging
from collections.abc import Sequence

from handlers.games import groups, people
from handlers.games.timers import transact_from
from handlers.services import Services
from handlers.storage.chats import Admins, Group
from handlers.storage.outbox import AdminsJob, MembersJob
from handlers.storage.requests import Request
from handlers.storage.unit_of_work import UnitOfWork, transact
from handlers.updates.context import Checked
from handlers.updates.receive import carry_out
from infra.telegram.errors import Rejected
from infra.telegram.messages import Answer, Messenger

log = logging.getLogger(__name__)


async def check_admins(
    services: Services, messenger: Messenger, group: Group, number: int, job: AdminsJob
) -> None:
    uow, user = UnitOfWork(services), job.request.sender.id
    admins = uow.admins.get(group.lane)
    # Requests that queued up behind one fetch share it.
    if admins is None or admins.fetched <= job.asked_at or not job.asked_at:
        admins = Admins(users=list(await _admins(messenger, group)), fetched=uow.now)
    # The list may leave out an anonymous admin, whose taps still carry their own id.
    if user not in admins.users and await messenger.membership(group.chat, user) == "admin":
        admins.users.append(user)
    uow.admins.put(admins, group.lane)
    uow.commit()
    await _carry_on(services, messenger, group, number, job.request, "admins")


async def check_members(
    services: Services, messenger: Messenger, group: Group, number: int, job: MembersJob
) -> None:
    found = await asyncio.gather(
        *(messenger.membership(group.chat, user) for user in job.users), return_exceptions=True
    )
    for failure in found:
        if isinstance(failure, BaseException):
            raise failure

    def note(uow: UnitOfWork) -> None:
        for user, membership in zip(job.users, found, strict=True):
            if membership == "gone":
                people.note_departure(uow, groups.by_id(uow, group.id), user)

    transact(services, note)
    await _carry_on(services, messenger, group, number, job.request, "members")


async def _admins(messenger: Messenger, group: Group) -> Sequence[int]:
    try:
        return await messenger.admins(group.chat)
    except Rejected as refusal:
        log.error("Telegram would not list the admins: %s", refusal)
        return []


async def _carry_on(
    services: Services, messenger: Messenger, group: Group, number: int, request: Request, checked: Checked
) -> None:
    def once(uow: UnitOfWork) -> Answer | None:
        if uow.outbox.get(group.lane, number) is None:
            return None
        answer = carry_out(uow, request, just_checked=checked)
        uow.outbox.delete(group.lane, number)  # Last, since a refusal rolls back all that came before.
        return answer

    if answer := transact_from(services, group.lane, once):
        await messenger.answer(answer)
