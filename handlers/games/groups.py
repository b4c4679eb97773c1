"""Finding a group's record, and following the group when Telegram changes it."""

from handlers.games import matches
from handlers.storage.chats import Group
from handlers.storage.keys import GroupLane
from handlers.storage.outbox import RetentionJob, TextMessage
from handlers.storage.unit_of_work import UnitOfWork
from infra.telegram.messages import Keyboard


def by_id(uow: UnitOfWork, group_id: int) -> Group:
    return uow.groups.edit(GroupLane(group_id))


def of_chat(uow: UnitOfWork, chat: int) -> Group:
    group = by_id(uow, chat)
    return by_id(uow, group.continues) if group.continues else group


def say(
    uow: UnitOfWork, group: Group, text: str, buttons: Keyboard = (), *, asker: int | None = None
) -> None:
    """Tell the group, in the game's topic."""
    uow.outbox.add(group, TextMessage(text=text, buttons=buttons, topic=group.topic, asker=asker))


def follow_upgrade(uow: UnitOfWork, group: Group, chat: int) -> None:
    if chat == group.chat:
        return
    group.chat = chat
    leave_topic(group)
    pointer = by_id(uow, chat)
    matches.close(uow, pointer)
    pointer.continues = group.id


def leave_topic(group: Group) -> None:
    if group.match:
        group.match.topic = None


def set_removed(uow: UnitOfWork, group: Group, removed: bool) -> None:
    if removed != group.removed:
        matches.close(uow, group)
        group.removed = removed
        uow.outbox.add(group, RetentionJob())
