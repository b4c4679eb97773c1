"""The standings, and the end of a game: its winner, score sheet, awards and chart."""

from collections.abc import Sequence
from itertools import accumulate

from core.awards import Award, Title, awards, best_split
from core.state.game import Ending
from core.state.reveal import Reveal
from core.visibility import PublicSeat
from handlers.views.game_view import GameView
from handlers.views.text import bold, length, lines, paragraphs, signed, split
from handlers.views.words import Words
from infra.telegram.messages import MAX_CAPTION, Message

ROUNDS_A_GROUP = 5
ROUNDS_A_LINE = 100


def ranked(view: GameView) -> list[PublicSeat]:
    """Those who left come last, since they cannot win."""
    return sorted(
        view.game.seats, key=lambda seat: (seat.id != view.game.winner, not seat.present, -seat.score)
    )


def standings(_: Words, view: GameView) -> str:
    """A line for each player: the name first, and the total as its last number."""
    return lines(*(f"{view.name_and_state(_, seat)}: <b>{seat.score}</b>" for seat in ranked(view)))


def outcome(_: Words, view: GameView) -> str:
    game = view.game
    if game.winner is not None:
        return "🏆 " + bold(_("{name} wins!", name=view.names(game.winner)))
    if game.ending is Ending.IDLE:
        return _("🕸 <b>Game closed.</b> Nobody touched it for 48 hours.")
    return _("🛑 <b>The game was ended.</b>") if game.started else _("🛑 <b>The lobby was closed.</b>")


def finale(view: GameView, reveals: Sequence[Reveal]) -> list[Message]:
    _ = view.words
    if not view.game.started:
        return split(outcome(_, view), ((view.claim().button(_("🎲 New game"), "new"),),))
    text = paragraphs(
        outcome(_, view),
        standings(_, view),
        lines(*(_award(_, view, award) for award in awards(reveals))),
        _best_split(_, view, reveals),
        _score_sheet(_, view, reveals) if reveals else None,
    )
    return split(text, ((view.claim().button(_("🔁 Rematch"), "rematch"),),))


def race(view: GameView, reveals: Sequence[Reveal]) -> list[list[int]]:
    """Each ranked player's running total."""
    return [[0, *accumulate(reveal.result.points_of(seat.id) for reveal in reveals)] for seat in ranked(view)]


def chart_caption(view: GameView) -> str:
    caption = view.words("📈 <b>The race</b>, round by round")
    for number, seat in enumerate(ranked(view), 1):
        gap = "\n" if number == 1 else "\u00a0· "
        longer = f"{caption}{gap}<b>{number}</b>\u00a0{view.name_and_state(view.words, seat)}"
        if length(longer) > MAX_CAPTION - 2:
            return caption + "\n…"
        caption = longer
    return caption


def _score_sheet(_: Words, view: GameView, reveals: Sequence[Reveal]) -> str:
    sheet = [_("📝 <b>Score sheet</b>, round by round")]
    for seat in ranked(view):
        cells = [signed(reveal.result.points_of(seat.id)).rjust(2) for reveal in reveals]
        for start in range(0, len(cells), ROUNDS_A_LINE):
            starts = range(start, min(start + ROUNDS_A_LINE, len(cells)), ROUNDS_A_GROUP)
            # No-break spaces keep each five rounds together when a phone wraps the line.
            fives = ["\u00a0".join(cells[at : at + ROUNDS_A_GROUP]).replace(" ", "\u00a0") for at in starts]
            sheet.append(f"<code>{' │ '.join(fives)}</code> {view.name_and_state(_, seat)}")
    return lines(*sheet)


def _award(_: Words, view: GameView, award: Award) -> str:
    times, name = award.times, view.names(award.seats[0])
    match award.title:
        case Title.MOST_TIES:
            return _.plural(
                "⚖️ <b>Master poisoner:</b> {name} judged {count} tie",
                "⚖️ <b>Master poisoner:</b> {name} judged {count} ties",
                times,
                name=name,
            )
        case Title.LONE_DISSENTER:
            return _.plural(
                "🐺 <b>Lone wolf:</b> {name} stood alone in {count} vote",
                "🐺 <b>Lone wolf:</b> {name} stood alone in {count} votes",
                times,
                name=name,
            )
        case Title.ALWAYS_AGREED:
            other = view.names(award.seats[1])
            return _("👯 <b>One mind:</b> {name} and {other} always agreed", name=name, other=other)
        case Title.MOST_DOUBLEDOWNS:
            return _.plural(
                "🔥 <b>Daredevil:</b> {name} landed {count} Doubledown",
                "🔥 <b>Daredevil:</b> {name} landed {count} Doubledowns",
                times,
                name=name,
            )
        case Title.MOST_B_CARDS:
            return _.plural(
                "🧪 <b>Chief supplier:</b> {name} handed in {count} B card",
                "🧪 <b>Chief supplier:</b> {name} handed in {count} B cards",
                times,
                name=name,
            )


def _best_split(_: Words, view: GameView, reveals: Sequence[Reveal]) -> str | None:
    if (reveal := best_split(reveals)) is None:
        return None
    heading = _(
        "💔 <b>Toughest call:</b> round {number}, {for_a} to {for_b}",
        number=reveal.number,
        for_a=len(reveal.voters("A")),
        for_b=len(reveal.voters("B")),
    )
    return lines(heading, view.side("A", reveal.cards("A")), view.side("B", reveal.cards("B")))
