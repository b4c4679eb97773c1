"""The end of a game as a picture: the winner under a crown, and the race round by round.

It is laid out for a phone, 360 points wide. Colour only repeats what names, dashes and markers already say.
Its only words are names, so it suits every language. A name that the font lacks leaves just its number.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from infra.chart import emblems
from infra.chart.lettering import spelling
from infra.chart.pen import GOLD, INK, MUTED, PAPER, WIDTH, Pen, Point, Style
from infra.chart.racer import Racer

TITLE = "PICK YOUR POISON"
STRESSED = 4
"""In a crowd, this many lines share the main chart, and every other player gets a small one."""
CROWD = 7
BANNER = 100
CELL = 34
"""The heights of the winner's banner, and of a row of small charts."""

GRID = "#2f2750"
QUIET = "#4b4174"
GOAL = "#d9d3f2"

STYLES = (
    Style(GOLD, 4.2, None, 0),
    Style("#ff8fbf", 2.2, (7, 4.5), 4),
    Style("#62c9ff", 2.4, (0.1, 4.6), 3),
    Style("#b6f36b", 1.5, None, 5),
    Style("#c9b0ff", 1.8, (2.5, 4), 4),
    Style("#6fe8d0", 1.6, (13, 4.5), 3),
)


@dataclass(frozen=True, slots=True)
class Plot:
    """A box on the picture, and the rounds and scores that it spans."""

    left: float
    top: float
    right: float
    bottom: float
    rounds: int
    low: int
    high: int

    def x(self, round_number: float) -> float:
        return self.left + (self.right - self.left) * round_number / self.rounds

    def y(self, score: float) -> float:
        return self.bottom - (self.bottom - self.top) * (score - self.low) / (self.high - self.low)

    def path(self, line: Sequence[int]) -> list[Point]:
        return [(self.x(number), self.y(score)) for number, score in enumerate(line)]


def race_chart(racers: Sequence[Racer], target: int) -> bytes:
    """A PNG. The racers come leader first, and are numbered from 1."""
    lines = [racer.totals for racer in racers]
    if not lines or not lines[0] or any(len(line) != len(lines[0]) for line in lines):
        raise ValueError("A chart needs lines of one length")
    stressed = len(racers) if len(racers) < CROWD else STRESSED
    rest = racers[stressed:]
    columns = 2 if len(rest) in (4, 8) else 3
    top = 42 + BANNER * racers[0].won
    low, high = min(0, *map(min, lines)), max(1, target, *map(max, lines))
    height = 124 if len(rest) > 12 else 160 if rest else 186
    plot = Plot(32, top, WIDTH - 124, top + height, max(1, len(lines[0]) - 1), low, high)
    below = plot.bottom + 30
    pen = Pen(round(below + CELL * math.ceil(len(rest) / columns) + 5))

    pen.text((WIDTH / 2, 15), TITLE, 10, MUTED, bold=True)
    if racers[0].won:
        _banner(pen, racers[0], 28)
    for racer in rest:
        pen.line(plot.path(racer.totals), QUIET, 0.8)
    _axes(pen, plot, target)
    _race(pen, plot, racers[:stressed])
    width = (WIDTH - 14) / columns
    for index, racer in enumerate(rest):
        row, column = divmod(index, columns)
        x, y = 9 + column * width, below + row * CELL
        cell = Plot(x, y, x + width - 4, y + CELL - 3, plot.rounds, low, high)
        _small_chart(pen, cell, stressed + index + 1, racer)
    return pen.png()


def spread(wanted: Sequence[float], gap: float, first: float, last: float) -> list[float]:
    """Places near the wanted ones, in the same order, at least `gap` apart and within the bounds."""
    order = sorted(range(len(wanted)), key=wanted.__getitem__)
    runs: list[list[float]] = []  # Neighbours that touch move as one, to the mean of their wishes.
    for rank, index in enumerate(order):
        runs.append([wanted[index] - rank * gap])
        while len(runs) > 1 and sum(runs[-2]) / len(runs[-2]) > sum(runs[-1]) / len(runs[-1]):
            runs[-2:] = [runs[-2] + runs[-1]]
    starts = [
        min(max(sum(run) / len(run), first), last - gap * (len(order) - 1)) for run in runs for _ in run
    ]
    places = {
        index: start + rank * gap for rank, (index, start) in enumerate(zip(order, starts, strict=True))
    }
    return [places[index] for index in range(len(wanted))]


def _step(span: int, most: int) -> int:
    """The finest round step that divides the span into no more than so many parts."""
    return next((step for step in (1, 2, 5, 10, 20, 50, 100, 200, 500) if span <= most * step), 1000)


def _banner(pen: Pen, winner: Racer, top: float) -> None:
    middle = WIDTH / 2
    pen.panel((9, top, WIDTH - 9, top + BANNER - 6), 12)
    emblems.confetti(pen, (middle, top + 27), [style.colour for style in STYLES])
    emblems.crown(pen, (middle, top + 27))
    y = top + 70
    if name := spelling(winner.name):
        x = middle - 14 * winner.robot
        width = pen.text((x, y), name, 32, GOLD, bold=True, room=WIDTH - 44 - 28 * winner.robot)
    else:
        x, width = middle, 32
        pen.badge((x, y), 1, 16, GOLD)
    if winner.robot:
        emblems.robot(pen, (x + width / 2 + 18, y), 20, GOLD)


def _name(pen: Pen, at: Point, racer: Racer, size: float, room: float, colour: str) -> None:
    (x, y), mark = at, size * 0.85
    if name := spelling(racer.name):
        room -= (mark + 4) * racer.robot
        x += 4 + pen.text(at, name, size, MUTED if racer.left else colour, "lm", bold=racer.won, room=room)
    if racer.robot:
        emblems.robot(pen, (x + mark / 2, y), mark, MUTED)


def _axes(pen: Pen, plot: Plot, target: int) -> None:
    step = _step(plot.high - plot.low, int(plot.bottom - plot.top) // 22)
    for score in range(math.ceil(plot.low / step) * step, plot.high + 1, step):
        y = plot.y(score)
        pen.line([(plot.left, y), (plot.right, y)], GRID if score else MUTED, 0.7 if score else 1.1)
        if score == 0:
            pen.text((plot.left - 8, max(y, plot.y(target) + 13)), 0, 11, INK, "rm")
        elif abs(y - plot.y(target)) > 15:
            pen.text((plot.left - 8, y), score, 11, MUTED, "rm")
    step = _step(plot.rounds, 7)
    for number in (*range(step, plot.rounds, step), plot.rounds):
        if number == plot.rounds or plot.right - plot.x(number) > 22:
            pen.text((plot.x(number), plot.bottom + 18), number, 11, MUTED)
    # The target is a chequered finishing line.
    y, square = plot.y(target), (plot.right - plot.left) / 68
    for index in range(68):
        pen.box(plot.left + index * square, y - square * (index % 2), square, GOAL)
    pen.text((plot.left - 8, y), target, 13, GOAL, "rm", bold=True)


def _race(pen: Pen, plot: Plot, racers: Sequence[Racer]) -> None:
    lines = [racer.totals for racer in racers]
    paths = _side_by_side(plot, lines)
    heights = spread([plot.y(line[-1]) for line in lines], 32, plot.top + 2, plot.bottom)
    every = math.ceil(plot.rounds / 8)
    for index in reversed(range(len(lines))):
        path, style, y = paths[index], STYLES[index], heights[index]
        pen.line([path[-1], (plot.right + 10, y), (plot.right + 16, y)], style.colour, 0.9)
        if index == 0:
            pen.line(path, PAPER, style.width + 1.6)
        pen.line(path, style.colour, style.width, style.dashes)
    for index in reversed(range(len(lines))):
        path, style, y = paths[index], STYLES[index], heights[index]
        for point in (*path[1 + index % every : -1 : every], path[-1]):
            pen.marker(point, 3.3, style, flipped=index > 3)
        pen.badge((plot.right + 21, y), index + 1, 8.5, style.colour)
        x, racer = plot.right + 34, racers[index]
        if spelling(racer.name) or racer.robot:
            _name(pen, (x, y - 7), racer, 13, WIDTH - 7 - x, style.colour)
            y += 7
        pen.text((x, y), racer.totals[-1], 12, style.colour, "lm", bold=True)


def _side_by_side(plot: Plot, lines: Sequence[Sequence[int]]) -> list[list[Point]]:
    """Players on the same score are drawn a little apart, so that no line hides another."""
    gap = min(5.0, max(4.0, (plot.y(0) - plot.y(1)) / len(lines)))
    paths: list[list[Point]] = [[] for _ in lines]
    for number, scores in enumerate(zip(*lines, strict=True)):
        for index, score in enumerate(scores):
            shift = scores[:index].count(score) - (scores.count(score) - 1) / 2
            paths[index].append((plot.x(number), plot.y(score) + shift * (gap if number else gap / 3)))
    return paths


def _small_chart(pen: Pen, cell: Plot, number: int, racer: Racer) -> None:
    """The name along the top of the cell, and under it the line, which ends at the score."""
    pen.panel((cell.left, cell.top, cell.right, cell.bottom))
    x = cell.left + 23
    pen.badge((cell.left + 11.5, (cell.top + cell.bottom) / 2), number, 8, MUTED)
    _name(pen, (x, cell.top + 9), racer, 11, cell.right - 4 - x, INK)
    plot = replace(cell, left=x, top=cell.top + 16, right=cell.right - 26, bottom=cell.bottom - 3)
    pen.line([(plot.left, plot.y(0)), (plot.right, plot.y(0))], QUIET, 0.7)
    pen.line(plot.path(racer.totals), MUTED, 1.1)
    pen.text((cell.right - 5, cell.bottom - 8), racer.totals[-1], 11, INK, "rm", bold=True, room=19)
