"""The standings, and the message that ends a game: its winner, awards and score sheet."""

from collections.abc import Sequence

from core.awards import Award, Title, awards, best_split
from core.state.game import Ending
from core.state.reveal import Reveal
from core.visibility import PublicSeat
from handlers.views import score_sheet
from handlers.views.game_view import GameView
from handlers.views.text import bold, expandable, lines, paragraphs, split
from handlers.views.words import Words
from infra.telegram.messages import Message

SMALL_TABLE = 8
"""Up to this many players are all listed without a tap, and their ending is always one message."""
PODIUM = 3
MOST_LISTED = 32
"""Only leavers make a longer list. The score sheet has them all."""
OPEN_LINES = 10
"""What a phone has room for between the winner's line and the closed quotes."""
LINES_AN_AWARD = 2
LINES_A_QUOTE = 3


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
        return split(outcome(_, view), ((view.claim().button(_("🎲 New game"), "new", style="primary"),),))
    rematch = ((view.claim().button(_("🔁 Rematch"), "rematch", style="success"),),)
    summary, seats = _summary(_, view, reveals), ranked(view)
    if not reveals:
        return split(summary, rematch)
    layouts = [score_sheet.ROOMY, score_sheet.TIGHT]
    if sum(seat.present for seat in seats) <= SMALL_TABLE:
        layouts += score_sheet.SUMMED
    for layout in layouts:
        messages = split(paragraphs(summary, score_sheet.sheet(view, seats, reveals, layout)), rematch)
        if len(messages) == 1:
            return messages
    # The sheet goes first, so that the winner and Rematch are what stays on screen.
    pages = [message for page in score_sheet.pages(view, seats, reveals) for message in split(page)]
    return [*pages, *split(summary, rematch)]


def _summary(_: Words, view: GameView, reveals: Sequence[Reveal]) -> str:
    """The outcome, and as much as leaves it on a phone's screen. The rest is a tap away."""
    rows = standings(_, view).split("\n")
    listed = len(rows) if len(rows) <= SMALL_TABLE else PODIUM
    others = rows[listed:MOST_LISTED] + ["…"] * (len(rows) > MOST_LISTED)
    remembered = {seat.id for seat in view.game.seats}
    given = [_award(_, view, award) for award in awards(reveals) if remembered.issuperset(award.seats)]
    shown = (OPEN_LINES - listed - LINES_A_QUOTE * bool(others)) // LINES_AN_AWARD
    return paragraphs(
        outcome(_, view),
        lines(*rows[:listed], expandable(lines(*others))),
        lines(*given[:shown], expandable(paragraphs(lines(*given[shown:]), _best_split(_, view, reveals)))),
    )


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
