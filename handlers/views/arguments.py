"""The line of a reveal that starts the argument. Its wording changes from round to round."""

from collections.abc import Sequence

from core.scoring import lone_dissenter
from core.state.game import is_stand_in
from core.state.reveal import Reveal, Verdict
from core.state.round import Side
from handlers.views.game_view import GameView
from handlers.views.words import Words, later

MOST_CALLED_ON = 3

ALONE = (
    later("{name}, only you chose {side}. Explain yourself!"),
    later("{name} stands alone with {side}. What do you know that they don't?"),
    later("Really, {name}? {side}? The table is listening."),
)
OUTVOTED = (
    later("{names}: make the case for {side}."),
    later("{names}: what is so bad about {other}?"),
)
TIED = (
    later("{name}, talk {rival} into {side}."),
    later("{name} says {side}, and {rival} says {other}. Who is wrong?"),
)
AGREED = (
    later("Nobody would take {other}. What is so bad about it?"),
    later("How much money would make you switch to {other}?"),
)


def opener(_: Words, view: GameView, reveal: Reveal) -> str:
    def one_of(texts: Sequence[str], **values: str) -> str:
        return _(texts[reveal.number % len(texts)], side=side, other=other, **values)

    verdict, names = reveal.result.verdict, view.names
    side, other = _sides(reveal)
    ours, theirs = _people(reveal, side), _people(reveal, other)
    if verdict is Verdict.VOID:
        return _("So, which would it have been?")
    if verdict is Verdict.UNANIMOUS:
        return one_of(AGREED)
    if verdict is Verdict.TIE and ours and theirs:
        name, rival = ours[reveal.number % len(ours)], theirs[reveal.number % len(theirs)]
        return one_of(TIED, name=names(name), rival=names(rival))
    if (alone := lone_dissenter(reveal.votes)) and is_stand_in(alone[0]):
        return _("Only {name} chose {side}. Will anyone speak up for it?", name=names(alone[0]), side=side)
    if alone:
        return one_of(ALONE, name=names(alone[0]))
    if 0 < len(ours) <= MOST_CALLED_ON:
        return one_of(OUTVOTED, names=names.listed(ours))
    return _("Who will make the case for {side}?", side=side)


def _sides(reveal: Reveal) -> tuple[Side, Side]:
    """The side that has some explaining to do, and the other."""
    for_a, for_b = len(reveal.voters("A")), len(reveal.voters("B"))
    return ("A", "B") if not for_b or 0 < for_a <= for_b else ("B", "A")


def _people(reveal: Reveal, side: Side) -> list[int]:
    """A stand-in cannot argue."""
    return [seat for seat in reveal.voters(side) if not is_stand_in(seat)]
