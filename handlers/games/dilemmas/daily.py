"""The daily dilemma: one message reveals yesterday's and asks today's."""

from core.times_of_day import next_time
from handlers.games import groups
from handlers.games.dilemmas import choosing, in_groups
from handlers.storage.chats import Group
from handlers.storage.outbox import TextMessage
from handlers.storage.polls import Daily, Poll
from handlers.storage.record import HOUR
from handlers.storage.unit_of_work import UnitOfWork

STANDS_FOR = 12 * HOUR
"""At least. So one that was late, or a change of hour, never makes two come close together."""
MOST_UNANSWERED = 7


def start(uow: UnitOfWork, group: Group, hour: int, zone: str, topic: int | None) -> Daily:
    todays = uow.polls.edit(group.lane).open("daily")
    after = max(uow.now, todays.opened_at + STANDS_FOR if todays else 0)
    group.daily = Daily(hour=hour, zone=zone, topic=topic, next_at=next_time(hour, zone, after))
    return group.daily


def stop(uow: UnitOfWork, group: Group) -> None:
    group.daily = None
    if todays := uow.polls.edit(group.lane).open("daily"):
        in_groups.close(uow, group, todays)


def post_if_due(uow: UnitOfWork, group: Group) -> None:
    if (daily := group.daily) is None or uow.now < daily.next_at:
        return
    if group.removed or not groups.is_allowed(uow, group):
        stop(uow, group)
        return
    last = uow.polls.edit(group.lane).open("daily")
    if last and not _has_had_its_day(uow, group, last):
        daily.next_at = next_time(daily.hour, daily.zone, uow.now)
        return
    if last:
        in_groups.close(uow, group, last)
        daily.unanswered = 0 if last.voters else daily.unanswered + 1
    if daily.unanswered >= MOST_UNANSWERED:
        _give_up(uow, group, daily)
        return
    follows = last.id if last and last.voters else ""
    in_groups.open_poll(uow, group, "daily", choosing.for_group(uow, group), daily.topic, follows)
    daily.next_at = next_time(daily.hour, daily.zone, uow.now + STANDS_FOR)


def _has_had_its_day(uow: UnitOfWork, group: Group, poll: Poll) -> bool:
    """While Telegram is down it is not posted, and days go by that nobody could have voted in."""
    ledger = uow.ledgers.get_if_readable(group.lane)
    out_at = ledger.daily_out_at if ledger else poll.opened_at
    return poll.opened_at <= out_at <= uow.now - STANDS_FOR + HOUR


def _give_up(uow: UnitOfWork, group: Group, daily: Daily) -> None:
    group.daily, _ = None, groups.words_of(uow, group)
    text = _(
        "📅 Nobody voted for a week, so the daily dilemma has stopped. An admin can start it with /daily."
    )
    uow.outbox.add(group, TextMessage(text=text, topic=daily.topic))
