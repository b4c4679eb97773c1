"""Casting and counting the votes on a poll. Most votes write nothing that another voter does."""

from collections.abc import Iterator

from core.state.round import SIDES, Side
from handlers.games.audience import nameless_votes
from handlers.games.dilemmas import totals
from handlers.storage.crowd import CrowdVote, VotedIn
from handlers.storage.keys import Lane, PollPartition, VoterPartition
from handlers.storage.polls import Poll, Polls, Result
from handlers.storage.record import DAY
from handlers.storage.requests import Sender
from handlers.storage.unit_of_work import UnitOfWork

MOST_NAMED = 20
COUNT_EVERY = 10
IN_FLIGHT = 2
"""Seconds that a vote may take from reading its poll to being stored."""
VOTERS_TO_SHOW_INLINE = 2
MOST_KEPT = 12
FORGOTTEN_A_STEP = 10


def cast(uow: UnitOfWork, lane: Lane, poll: Poll, voter: Sender, side: Side) -> None:
    nameless = poll.form == "channel"
    vote = CrowdVote(side=side) if nameless else CrowdVote(side=side, name=voter.name, at=uow.now)
    uow.crowd_votes.put(vote, _partition(lane, poll.id), str(voter.id))
    _add_to_totals(uow, lane, poll, voter.id, side)
    # A count that is coming is left to the clock, unless its timer seems lost.
    wait = COUNT_EVERY if count_due(poll) is None else 2 * COUNT_EVERY
    if uow.now >= poll.counted_at + wait or _is_hidden_inline(poll):
        count(uow, lane, poll)
    elif poll.changing_until < uow.now + IN_FLIGHT:
        poll.changing_until = max(poll.counted_at + COUNT_EVERY, uow.now + 2 * IN_FLIGHT)


def count_due(poll: Poll) -> float | None:
    return poll.counted_at + COUNT_EVERY if poll.counted_at < poll.changing_until else None


def count(uow: UnitOfWork, lane: Lane, poll: Poll, *, reveal: bool = False) -> None:
    result = _result(uow, _partition(lane, poll.id), named=poll.form != "channel")
    poll.voters, poll.counted_at = sum(result.votes.values()), uow.now
    if reveal or poll.result or (_is_hidden_inline(poll) and poll.voters >= VOTERS_TO_SHOW_INLINE):
        poll.result = result


def count_if_due(uow: UnitOfWork, lane: Lane, polls: Polls) -> None:
    for poll in polls.polls:
        if (due := count_due(poll)) and due <= uow.now:
            count(uow, lane, poll)


def moments(polls: Polls) -> Iterator[float]:
    """When time alone changes them."""
    for poll in polls.polls:
        yield from filter(None, (count_due(poll), poll.closes_at))


def keep(polls: Polls, poll: Poll, now: float) -> None:
    """Add a poll, and let go of those that nothing will draw again."""
    latest = sorted(polls.polls, key=lambda each: each.counted_at)[-MOST_KEPT:]
    drawn = [
        poll,
        polls.open("asked"),
        polls.open("daily"),
        *(each for each in latest if now - each.counted_at < DAY),
    ]
    needed = {name for each in drawn if each for name in (each.id, each.follows)}
    polls.polls = [*(each for each in polls.polls if each.id in needed), poll]


def forget_some(uow: UnitOfWork, user: int) -> bool:
    """Takes away a few of a person's votes. Returns whether there were any."""
    theirs = VoterPartition(user)
    found = uow.voted_in.all_readable(theirs)[:FORGOTTEN_A_STEP]
    for place in found:
        uow.voted_in.delete(theirs, place.lane, place.poll)
        uow.crowd_votes.delete(_partition(place.lane, place.poll), str(user))
        if poll := uow.polls.edit(place.lane).find(place.poll):
            count(uow, place.lane, poll)
            uow.wakes.add(place.lane)
    return bool(found)


def _add_to_totals(uow: UnitOfWork, lane: Lane, poll: Poll, user: int, side: Side) -> None:
    pair, place = poll.dilemma.pair, (VoterPartition(user), lane, poll.id)
    is_counted = totals.add(uow, user, pair, side)
    if pair and not is_counted and (earlier := uow.voted_in.get_if_readable(*place)) and earlier.counted_for:
        totals.move(uow, user, pair, earlier.counted_for, side)
        is_counted = True
    uow.voted_in.put(VotedIn(lane=lane, poll=poll.id, counted_for=side if is_counted else None), *place)


def _is_hidden_inline(poll: Poll) -> bool:
    return bool(poll.inline_message) and poll.result is None


def _result(uow: UnitOfWork, partition: PollPartition, *, named: bool) -> Result:
    if not named:
        return Result(votes=nameless_votes(uow, partition))
    votes = sorted(uow.crowd_votes.all_readable(partition), key=lambda vote: vote.at)
    names = {side: [vote.name for vote in votes if vote.side == side] for side in SIDES}
    return Result(
        votes={side: len(names[side]) for side in SIDES},
        names={side: names[side][:MOST_NAMED] for side in SIDES},
    )


def _partition(lane: Lane, poll_id: str) -> PollPartition:
    return PollPartition(f"{lane}#{poll_id}")
