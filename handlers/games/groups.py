"""Finding a group's record, and following the group when Telegram changes it."""

from handlers.games import matches
from handlers.storage.chats import Group
from handlers.storage.keys import GroupLane
from handlers.storage.outbox import RetentionJob
from handlers.storage.period import Period
from handlers.storage.unit_of_work import UnitOfWork
from handlers.views.words import Words, words


def by_id(uow: UnitOfWork, group_id: int) -> Group:
    return uow.groups.edit(GroupLane(group_id))


def of_chat(uow: UnitOfWork, chat: int) -> Group:
    group = by_id(uow, chat)
    return by_id(uow, group.continues) if group.continues else group


def is_over(uow: UnitOfWork, period: Period) -> bool:
    group = uow.groups.get_if_readable(GroupLane(period.group))
    return not (group and group.match and group.match.is_in(period.game, period.step))


def is_allowed(uow: UnitOfWork, group: Group) -> bool:
    """By the bot's owner."""
    allowed = uow.services.allowed_chats
    return not allowed or bool(allowed & {group.id, group.chat})


def words_of(uow: UnitOfWork, group: Group) -> Words:
    return words(group.settings.language).in_a_group(lambda: uow.identity.current().username)


def follow_upgrade(uow: UnitOfWork, group: Group, chat: int) -> None:
    if chat == group.chat:
        return
    group.chat, group.upgraded_at = chat, uow.now
    leave_topic(group)
    pointer = by_id(uow, chat)
    matches.close(uow, pointer)
    pointer.continues = group.id
    for update in pointer.handled.messages:  # They overtook the upgrade's notices, and may be repeated.
        group.handled.add(update, tap=False)


def leave_topic(group: Group) -> None:
    if group.match:
        group.match.topic = None


def set_removed(uow: UnitOfWork, group: Group, removed: bool) -> None:
    if removed != group.removed:
        matches.close(uow, group)
        group.removed = removed
        uow.outbox.add(group, RetentionJob())
