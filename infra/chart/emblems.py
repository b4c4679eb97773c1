"""Small drawings that stand in for words and emoji."""

import math
from collections.abc import Sequence

from infra.chart.pen import GOLD, PAPER, Pen, Point

DARK_GOLD = "#e0a93b"
JEWEL = "#ff5fa2"


def crown(pen: Pen, centre: Point) -> None:
    x, y = centre
    tips = [(x - 25, y - 9), (x, y - 16), (x + 25, y - 9)]
    dips = [(x - 11, y + 1), (x + 11, y + 1)]
    pen.shape([(x - 19, y + 14), tips[0], dips[0], tips[1], dips[1], tips[2], (x + 19, y + 14)], GOLD)
    pen.panel((x - 20, y + 13, x + 20, y + 19), 2, DARK_GOLD)
    for tip in tips:
        pen.disc(tip, 3.4, GOLD)
    pen.shape([(x, y - 1), (x + 4, y + 4.5), (x, y + 10), (x - 4, y + 4.5)], JEWEL)


def confetti(pen: Pen, centre: Point, colours: Sequence[str]) -> None:
    """To each side of a crown. The sines scatter it in the same way every time."""
    for piece in range(36):
        x = centre[0] + (42 + piece * 3.3) * (-1) ** piece
        y = centre[1] - 1 + 17 * math.sin(piece * piece * 1.3)
        across, down = 2.2 * math.cos(piece * 1.9), 2.2 * math.sin(piece * 1.9)
        pen.line([(x - across, y - down), (x + across, y + down)], colours[piece // 2 % len(colours)], 2.2)


def robot(pen: Pen, centre: Point, size: float, colour: str) -> None:
    (x, y), unit = centre, size / 10
    pen.panel((x - 5 * unit, y - 3 * unit, x + 5 * unit, y + 5 * unit), 2 * unit, colour)
    pen.line([(x, y - 3 * unit), (x, y - 5 * unit)], colour, unit)
    pen.disc((x, y - 5.4 * unit), 1.2 * unit, colour)
    for side in (-1, 1):
        pen.disc((x + side * 2.2 * unit, y), 1.2 * unit, PAPER)
    pen.line([(x - 2 * unit, y + 2.9 * unit), (x + 2 * unit, y + 2.9 * unit)], PAPER, 0.8 * unit)
