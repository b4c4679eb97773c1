"""Smooth lines, markers and text on a dark ground, by Pillow."""

import io
import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from PIL import Image, ImageDraw

from infra.chart.lettering import font

Point = tuple[float, float]

WIDTH = 360
PIXELS = 3  # To a point.
OVERSAMPLING = 2  # Pillow does not smooth lines, so they are drawn larger and reduced.
SCALE = PIXELS * OVERSAMPLING

PAPER = "#17122b"
PANEL = "#251d43"
MUTED = "#aaa2cc"
INK = "#f6f3ff"
GOLD = "#ffd866"


@dataclass(frozen=True, slots=True)
class Style:
    colour: str
    width: float
    dashes: tuple[float, float] | None
    corners: int
    """Of its marker. A circle has none."""


class Pen:
    """Draws in points."""

    def __init__(self, height: int) -> None:
        self._image = Image.new("RGB", (WIDTH * SCALE, height * SCALE), PAPER)
        self._draw = ImageDraw.Draw(self._image)

    def line(
        self, path: Sequence[Point], colour: str, width: float, dashes: tuple[float, float] | None = None
    ) -> None:
        for start, end in _dashed(path, *dashes) if dashes else pairwise(path):
            self._draw.line([value * SCALE for value in (*start, *end)], colour, round(width * SCALE))
            if width > 1:
                self.disc(start, width / 2, colour)
                self.disc(end, width / 2, colour)

    def disc(self, centre: Point, radius: float, colour: str) -> None:
        self._draw.circle((centre[0] * SCALE, centre[1] * SCALE), radius * SCALE - 0.5, colour)

    def box(self, x: float, y: float, side: float, colour: str) -> None:
        self._draw.rectangle([value * SCALE for value in (x, y, x + side, y + side)], colour)

    def panel(self, corners: Sequence[float], radius: float = 7, colour: str = PANEL) -> None:
        self._draw.rounded_rectangle([round(value * SCALE) for value in corners], radius * SCALE, colour)

    def shape(self, corners: Sequence[Point], colour: str) -> None:
        self._draw.polygon([(x * SCALE, y * SCALE) for x, y in corners], colour)

    def marker(self, centre: Point, radius: float, style: Style, *, flipped: bool) -> None:
        for size, colour in ((radius + 1, PAPER), (radius, style.colour)):
            if style.corners:
                circle = (centre[0] * SCALE, centre[1] * SCALE, size * 1.25 * SCALE)
                self._draw.regular_polygon(circle, style.corners, 180 / style.corners * flipped, colour)
            else:
                self.disc(centre, size * 1.15, colour)

    def badge(self, centre: Point, number: int, radius: float, colour: str) -> None:
        self.disc(centre, radius, colour)
        self.text(centre, number, radius * 1.3, PAPER, bold=True)

    def text(
        self,
        at: Point,
        text: str | int,
        size: float,
        colour: str,
        anchor: str = "mm",
        *,
        bold: bool = False,
        room: float = WIDTH,
    ) -> float:
        """Gives its width. What is wider than the room is narrowed, and then made smaller, but never cut."""
        text, pixels = str(text), round(size * SCALE)
        face = font(pixels, bold=bold)
        if face.getlength(text) > room * SCALE:
            face = font(pixels, bold=bold, narrow=True)
        while (width := face.getlength(text) / SCALE) > room and pixels > 1:
            pixels = max(1, int(pixels * room / width))
            face = font(pixels, bold=bold, narrow=True)
        self._draw.text((at[0] * SCALE, at[1] * SCALE), text, colour, face, anchor)
        return width

    def png(self) -> bytes:
        content = io.BytesIO()
        self._image.reduce(OVERSAMPLING).save(content, "PNG", compress_level=3)
        return content.getvalue()


def _dashed(path: Sequence[Point], on: float, off: float) -> list[tuple[Point, Point]]:
    """The inked pieces of the path. The pattern runs on round its corners."""
    pieces, travelled, period = [], 0.0, on + off
    for (x0, y0), (x1, y1) in pairwise(path):
        length = math.hypot(x1 - x0, y1 - y0)
        for dash in range(int(travelled // period), int((travelled + length) // period) + 1):
            start, end = max(0, dash * period - travelled), min(length, dash * period + on - travelled)
            if start < end:
                a, b = ((x0 + (x1 - x0) * d / length, y0 + (y1 - y0) * d / length) for d in (start, end))
                pieces.append((a, b))
        travelled += length
    return pieces
