"""The score sheet: a block for each player, in which every line names its rounds and ends with the total.

    Ana: 7
    1–5: +1 +1 0 +2 +1 → 5
    6–7: 0 +2 → 7

Nothing depends on columns, so a line may wrap anywhere. Monospace is avoided because a tap on it copies it,
where it should open the quote.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from core.state.reveal import Reveal
from core.visibility import PublicSeat
from handlers.views.game_view import GameView
from handlers.views.text import bold, expandable, lines, paragraphs, signed, split

ABSENT = "·"
DIGIT_WIDE_SPACE = "\u2007"
FIGURES_A_GROUP = 5


@dataclass(frozen=True)
class Layout:
    figures_a_line: int
    rounds_a_figure: int = 1


ROOMY, TIGHT = Layout(5), Layout(10)
SUMMED = tuple(Layout(10, rounds) for rounds in (2, 5, 10, 100))


def running_totals(view: GameView, seat: PublicSeat, reveals: Sequence[Reveal]) -> list[int]:
    """By round, from 0 before round one. A round whose record is damaged repeats the total before it."""
    known = {reveal.number: reveal.totals[seat.id] for reveal in reveals if seat.id in reveal.totals}
    totals = [0]
    for number in range(1, view.game.rounds_played):
        totals.append(known.get(number, totals[-1]))
    return [*totals, seat.score]


def sheet(view: GameView, seats: Sequence[PublicSeat], reveals: Sequence[Reveal], layout: Layout) -> str:
    return _quote(view, [_block(view, seat, reveals, layout) for seat in seats], layout)


def pages(view: GameView, seats: Sequence[PublicSeat], reveals: Sequence[Reveal]) -> list[str]:
    """The sheet as several messages, cut between players so that no figure loses its name."""
    filled: list[list[str]] = []
    for block in (_block(view, seat, reveals, TIGHT) for seat in seats):
        if filled and len(split(_quote(view, [*filled[-1], block], TIGHT))) == 1:
            filled[-1].append(block)
        else:
            filled.append([block])
    return [_quote(view, blocks, TIGHT) for blocks in filled]


def _quote(view: GameView, blocks: Sequence[str], layout: Layout) -> str:
    _ = view.words
    if layout.rounds_a_figure == 1:
        heading = _("📝 <b>Score sheet</b>, round by round")
    else:
        heading = _.plural(
            "📝 <b>Score sheet</b>, {count} round at a time",
            "📝 <b>Score sheet</b>, {count} rounds at a time",
            layout.rounds_a_figure,
        )
    return expandable(lines(heading, _("<i>Rounds: points → total</i>"), paragraphs(*blocks)))


def _block(view: GameView, seat: PublicSeat, reveals: Sequence[Reveal], layout: Layout) -> str:
    points = {each.number: each.result.points_of(seat.id) for each in reveals if seat.id in each.totals}
    totals = running_totals(view, seat, reveals)
    block = [bold(f"{view.name_and_state(view.words, seat)}: {seat.score}")]
    for rounds in _runs(range(1, len(totals)), layout.figures_a_line * layout.rounds_a_figure):
        figures = [
            _figure([points[number] for number in run if number in points])
            for run in _runs(rounds, layout.rounds_a_figure)
        ]
        groups = [" ".join(figures[index] for index in run) for run in _runs(range(len(figures)))]
        span = f"{rounds[0]}–{rounds[-1]}" if len(rounds) > 1 else rounds[0]
        block.append(f"{span}: {' | '.join(groups)} →\u00a0{totals[rounds[-1]]}")
    return lines(*block)


def _runs(numbers: range, size: int = FIGURES_A_GROUP) -> list[range]:
    return [numbers[start : start + size] for start in range(0, len(numbers), size)]


def _figure(points: Sequence[int]) -> str:
    return (signed(sum(points)) if points else ABSENT).rjust(2, DIGIT_WIDE_SPACE)
