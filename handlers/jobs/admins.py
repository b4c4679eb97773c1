"""Fetches a group's admins, then carries out the request that was waiting for the list."""

from handlers.games.timers import transact_from
from handlers.services import Services
from handlers.storage.chats import Admins, Group
from handlers.storage.outbox import AdminsJob
from handlers.storage.unit_of_work import UnitOfWork
from handlers.updates.receive import carry_out
from infra.telegram.errors import Rejected
from infra.telegram.messages import Answer, Messenger


async def check_admins(
    services: Services, messenger: Messenger, group: Group, number: int, job: AdminsJob
) -> None:
    uow = UnitOfWork(services)
    known = uow.admins.get(group.lane)
    # Requests that queued up behind one fetch share it.
    if known is None or known.fetched <= job.asked_at:
        try:
            users = list(await messenger.admins(group.chat))
        except Rejected:
            users = []
        uow.admins.put(Admins(users=users, fetched=uow.now), group.lane)
        uow.commit()

    def carry_on(uow: UnitOfWork) -> Answer | None:
        if uow.outbox.get(group.lane, number) is None:
            return None
        answer = carry_out(uow, job.request)
        uow.outbox.delete(group.lane, number)  # Last, since a refusal rolls back all that came before.
        return answer

    if answer := transact_from(services, group.lane, carry_on):
        await messenger.answer(answer)
