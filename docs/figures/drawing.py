"""Boxes, grids, arrows and text, for the handouts' figures. Lengths are pixels, and y grows downwards."""

import math
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape
from typing import Literal

from style import Tone, style_sheet

Point = tuple[float, float]
Align = Literal["left", "centre", "right"]

WIDEST = 760  # A wider figure is scaled down beside the code in an editor, until its text cannot be read.
MARGIN = 16
LINE_HEIGHT = 1.35


@dataclass(frozen=True)
class Box:
    x: float
    y: float
    width: float
    height: float

    def at(self, across: float, down: float, dx: float = 0, dy: float = 0) -> Point:
        """The point at these fractions of the width and the height, moved by dx and dy."""
        return self.x + across * self.width + dx, self.y + down * self.height + dy

    @property
    def left(self) -> Point:
        return self.at(0, 0.5)

    @property
    def right(self) -> Point:
        return self.at(1, 0.5)

    @property
    def top(self) -> Point:
        return self.at(0.5, 0)

    @property
    def bottom(self) -> Point:
        return self.at(0.5, 1)

    @property
    def centre(self) -> Point:
        return self.at(0.5, 0.5)

    def __or__(self, other: "Box") -> "Box":
        """The smallest box around both."""
        x, y = min(self.x, other.x), min(self.y, other.y)
        right, bottom = map(max, self.at(1, 1), other.at(1, 1))
        return Box(x, y, right - x, bottom - y)

    def overlaps(self, other: "Box") -> bool:
        both = self | other
        return both.width < self.width + other.width - 1 and both.height < self.height + other.height - 1


@dataclass(frozen=True)
class Grid(Box):
    rows: int
    columns: int

    def cell(self, row: int, column: int, rows: int = 1, columns: int = 1) -> Box:
        """One cell, or a rectangle of cells that starts there."""
        width, height = self.width / self.columns, self.height / self.rows
        return Box(self.x + column * width, self.y + row * height, columns * width, rows * height)

    def __getitem__(self, index: int) -> Box:
        """The cells, counted row by row."""
        return self.cell(*divmod(index, self.columns))


def width_of(text: str, size: float, code: bool) -> float:
    """An estimate, since the reader's fonts are not known."""
    narrow = 0.61 if code else 0.56
    # Only whole numbers are summed, because Python 3.12 changed how sum() rounds.
    wide = sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)
    return size * (wide + narrow * (len(text) - wide))


class Figure:
    """One figure in one language. Its canvas grows to fit what is drawn."""

    def __init__(self, language: str) -> None:
        self.language = language
        self.problems: list[str] = []
        self._parts: list[str] = []
        self._texts: list[tuple[str, Box]] = []
        self._bounds: Box | None = None

    def say(self, english: str, chinese: str) -> str:
        return chinese if self.language == "zh" else english

    def add(self, markup: str, bounds: Box) -> Box:
        """Any SVG, for what the methods below cannot draw."""
        self._parts.append(markup)
        self._bounds = bounds | (self._bounds or bounds)
        return bounds

    def text(
        self,
        at: Point,
        text: object,
        tone: Tone = "plain",
        align: Align = "centre",
        *,
        size: float = 14,
        bold: bool = False,
        code: bool = False,
        on_solid: bool = False,
    ) -> Box:
        """The text may have several lines. `at` is halfway down them."""
        lines = str(text).split("\n")
        width, step = max(width_of(line, size, code) for line in lines), size * LINE_HEIGHT
        height = step * (len(lines) - 1) + size
        share = {"left": 0, "centre": 0.5, "right": 1}[align]
        bounds = Box(at[0] - share * width, at[1] - height / 2, width, height)
        self.problems += [f"{text!r} overlaps {other!r}" for other, box in self._texts if box.overlaps(bounds)]
        self._texts.append((str(text), bounds))

        classes = ["on-solid" if on_solid else tone, align, "bold" if bold else "", "code" if code else ""]
        attributes = f'class="{" ".join(filter(None, classes))}" font-size="{size:g}"'
        for i, line in enumerate(lines):
            y = bounds.y + size / 2 + i * step
            self.add(f'<text {attributes} x="{at[0]:.1f}" y="{y:.1f}">{escape(line, quote=False)}</text>', bounds)
        return bounds

    def box(
        self,
        box: Box,
        label: object = "",
        tone: Tone = "plain",
        *,
        solid: bool = False,
        size: float = 14,
        code: bool = False,
    ) -> Box:
        self._rectangle(box, f"{tone} solid" if solid else tone, inset=1)
        if label != "":
            ink: Tone = "faint" if tone == "faint" else "plain"
            if self.text(box.centre, label, ink, size=size, code=code, on_solid=solid).width > box.width - 2:
                self.problems.append(f"{label!r} is wider than its box")
        return box

    def outline(self, box: Box, tone: Tone = "orange", *, gap: float = 1) -> Box:
        """A thick frame around the box, with no fill."""
        return self._rectangle(box, f"{tone} outline", inset=-gap)

    def grid(
        self,
        corner: Point,
        rows: int,
        columns: int,
        cell: tuple[float, float] = (32, 32),
        label: Callable[[int, int], object] = lambda row, column: "",
        tone: Callable[[int, int], Tone] = lambda row, column: "plain",
        *,
        size: float = 13,
    ) -> Grid:
        grid = Grid(*corner, columns * cell[0], rows * cell[1], rows, columns)
        for row in range(rows):
            for column in range(columns):
                self.box(grid.cell(row, column), label(row, column), tone(row, column), size=size)
        return grid

    def row(
        self,
        corner: Point,
        labels: Sequence[object],
        tone: Callable[[int], Tone] = lambda index: "plain",
        cell: tuple[float, float] = (36, 30),
        *,
        name: str = "",
        size: float = 13,
    ) -> Grid:
        """A row of cells, with its name to the left."""
        row = self.grid(corner, 1, len(labels), cell, lambda _, i: labels[i], lambda _, i: tone(i), size=size)
        if name:
            self.text(row.at(0, 0.5, dx=-8), name, align="right")
        return row

    def above(self, box: Box, text: object, tone: Tone = "plain", *, bold: bool = False, code: bool = False) -> Box:
        lines = str(text).count("\n") + 1
        return self.text(box.at(0.5, 0, dy=-4 - 9.5 * lines), text, tone, bold=bold, code=code)

    def below(self, box: Box, text: object, tone: Tone = "plain", *, bold: bool = False, code: bool = False) -> Box:
        lines = str(text).count("\n") + 1
        return self.text(box.at(0.5, 1, dy=4 + 9.5 * lines), text, tone, bold=bold, code=code)

    def line(self, *points: Point, tone: Tone = "plain", dashed: bool = False) -> None:
        self._path("M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in points), f"{tone} dashed" if dashed else tone, points)

    def arrow(self, *points: Point, tone: Tone = "plain", dashed: bool = False) -> None:
        """A line through the points, with a head at the last."""
        (from_x, from_y), (x, y) = points[-2:]
        angle = math.atan2(y - from_y, x - from_x)
        corners = [(x - 8 * math.cos(angle + turn), y - 8 * math.sin(angle + turn)) for turn in (-0.42, 0.42)]
        self.line(*points[:-1], (x - 6 * math.cos(angle), y - 6 * math.sin(angle)), tone=tone, dashed=dashed)
        head = [(x, y), *corners]
        self._path("M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in head) + "Z", f"{tone} head", head)

    def svg(self) -> str:
        assert self._bounds is not None, "the figure is empty"
        x, y = math.floor(self._bounds.x) - MARGIN, math.floor(self._bounds.y) - MARGIN
        width, height = math.ceil(self._bounds.width) + 2 * MARGIN, math.ceil(self._bounds.height) + 2 * MARGIN
        if width > WIDEST:
            self.problems.append(f"it is {width} wide, and may be {WIDEST}")
        body = "\n".join(self._parts)
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="{x} {y} {width} {height}" lang="{self.language}">\n<style>\n{style_sheet(body)}</style>\n'
            f'<rect class="card" x="{x + 0.5}" y="{y + 0.5}" width="{width - 1}" height="{height - 1}" rx="8"/>\n'
            f"{body}\n</svg>\n"
        )

    def _rectangle(self, box: Box, classes: str, inset: float) -> Box:
        drawn = Box(box.x + inset, box.y + inset, box.width - 2 * inset, box.height - 2 * inset)
        place = f'x="{drawn.x:.1f}" y="{drawn.y:.1f}" width="{drawn.width:.1f}" height="{drawn.height:.1f}"'
        return self.add(f'<rect class="{classes}" {place} rx="3"/>'.replace('.0"', '"'), drawn)

    def _path(self, steps: str, classes: str, points: Sequence[Point]) -> None:
        bounds = Box(*points[0], 0, 0)
        for point in points:
            bounds |= Box(*point, 0, 0)
        self.add(f'<path class="{classes}" d="{steps}"/>', bounds)
