"""What time does to a lane's polls, and when."""

from handlers.games.dilemmas import daily, in_groups, votes
from handlers.storage.chats import Group
from handlers.storage.keys import InlineLane
from handlers.storage.unit_of_work import UnitOfWork


def let_time_pass(uow: UnitOfWork, group: Group) -> None:
    if (due := alarm(uow, group)) and due <= uow.now:
        in_groups.close_if_due(uow, group)
        daily.post_if_due(uow, group)
        votes.count_if_due(uow, group.lane, uow.polls.edit(group.lane))
        # Whoever tapped Reveal need not be a player, so nothing else would take their id away.
        taps = group.handled.just_tapped
        taps[:] = [tap for tap in taps if uow.now - tap.at < uow.services.reaction_time]


def let_time_pass_inline(uow: UnitOfWork, lane: InlineLane) -> None:
    votes.count_if_due(uow, lane, uow.polls.edit(lane))


def alarm(uow: UnitOfWork, group: Group) -> float | None:
    tomorrow = [group.daily.next_at] if group.daily else []
    return min([*votes.moments(in_groups.stored(uow, group)), *tomorrow], default=None)
