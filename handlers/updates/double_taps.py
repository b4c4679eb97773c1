"""The second half of a double tap. It hits the same button again, or whatever the first drew in its place.

A turn's buttons are left alone, since a quick tap there must count. They keep their places instead, and the
next turn waits until the finger is gone.
"""

from handlers.storage.chats import RecentTap, RecentUpdates
from handlers.storage.requests import Spot, Tap
from handlers.updates.actions import turns
from handlers.updates.context import AnyContext

POLL_VOTE = "pick"
"""Its buttons stay where they are, and the group's record is no place for who voted what."""
TURNS_PAGES = "deck"
MEANT_EACH_TIME = {"add", "drop", TURNS_PAGES}


def repeats_the_last(context: AnyContext, handled: RecentUpdates) -> bool:
    if (halves := _halves(context, handled)) is None:
        return False
    first, tap = halves
    return tap.verb not in MEANT_EACH_TIME and first.data == _data(tap) and handled.taps[-1] == first.update


def hit_a_new_button(context: AnyContext, handled: RecentUpdates) -> bool:
    if (halves := _halves(context, handled)) is None:
        return False
    first, tap = halves
    if first.data == _data(tap):
        return False
    leafing = tap.verb == TURNS_PAGES and first.data.startswith(f"{TURNS_PAGES}:")
    return (
        not leafing and first.spot is not None and tap.spot is not None and _same_place(first.spot, tap.spot)
    )


def note(context: AnyContext, handled: RecentUpdates) -> None:
    """For a request that has changed something."""
    tap, now = context.request, context.uow.now
    handled.just_tapped = [
        each for each in handled.just_tapped if _is_recent(context, each) and each.user != context.user
    ]
    if not isinstance(tap, Tap) or tap.verb in turns.BUTTONS or tap.verb == POLL_VOTE:
        return
    handled.just_tapped.append(
        RecentTap(
            update=tap.update, user=context.user, message=tap.message, at=now, data=_data(tap), spot=tap.spot
        )
    )
    match = context.group.live_match if context.private and context.has_group else None
    if match and context.user in match.players:
        match.players[context.user].last_tap_at = now


def _halves(context: AnyContext, handled: RecentUpdates) -> tuple[RecentTap, Tap] | None:
    """The sender's tap on the same message a moment ago, and this one."""
    tap = context.request
    if not isinstance(tap, Tap) or tap.verb in turns.BUTTONS:
        return None
    own = (each for each in handled.just_tapped if (each.user, each.message) == (context.user, tap.message))
    return next(((each, tap) for each in own if _is_recent(context, each)), None)


def _is_recent(context: AnyContext, tap: RecentTap) -> bool:
    return context.uow.now - tap.at < context.uow.services.reaction_time


def _data(tap: Tap) -> str:
    """Without the side of an answer given alone, which is kept nowhere."""
    argument = tap.argument.rstrip("AB") if tap.verb == "alone" else tap.argument
    return f"{tap.verb}:{tap.claim.round}:{argument}"


def _same_place(one: Spot, other: Spot) -> bool:
    """A message that changes its height keeps either its top or its bottom still."""
    same_row = one.top == other.top or one.bottom == other.bottom
    return one.label == other.label or (same_row and one.left < other.right and other.left < one.right)
