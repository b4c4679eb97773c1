"""Cards from a grid: rows of cells, whether they came from CSV, a worksheet or JSON."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from infra.deckfiles.columns import (
    Column,
    Role,
    are_prompts,
    bare_pair,
    choose,
    has_letters,
    is_prose,
    prompt_lists,
    prompt_marks,
    role_of,
    squash,
)
from infra.deckfiles.entries import Entry, Found, NotText, check_columns
from infra.deckfiles.export import unguard
from infra.deckfiles.remarks import Remark, Wording

HEADER_WITHIN = 12
"""Rows with something in them."""


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: dict[int, str]
    """By column, from 0. Empty cells are absent, and there is at least one that is not."""

    def __post_init__(self) -> None:
        check_columns(len(self.cells))

    @property
    def first(self) -> str:
        return next(iter(self.cells.values()))

    @property
    def role(self) -> Role:
        """The best that its cells promise, if they are names."""
        names = list(self.cells.values())
        return Role.OPTION if bare_pair(names) else max(map(role_of, names))


def named_header(rows: Sequence[Row]) -> int | None:
    """The index of the row that names a column of cards. Titles may come before it."""
    top = rows[:HEADER_WITHIN]
    for index, row in enumerate(top):
        if row.role is Role.EXPORT:
            return index
    single = sum(len(row.cells) == 1 for row in top) > len(top) / 2
    for index, row in enumerate(top):
        names = len(row.cells) > 1 and row.role >= Role.LIKELY and all(map(_could_name, row.cells.values()))
        if names and not _states_kind(row, top):
            return index
    for index, row in enumerate(top):
        # Further down a plain list, "Poison" is more likely a card than a header.
        set_apart = index <= 1 or row.line > top[index - 1].line + 1 or _is_comment(top[index - 1])
        alone = len(row.cells) == 1 and (single or min(row.cells) > 0)
        if alone and set_apart and row.role >= (Role.CARD if index else Role.LIKELY):
            return index
    return None


def body_of(rows: Sequence[Row]) -> tuple[Row | None, int]:
    """The header, if there is one, and the index of the first row of data."""
    if (index := named_header(rows)) is not None:
        return rows[index], index + 1
    top = rows[:HEADER_WITHIN]
    start = next((index for index, row in enumerate(top) if len(row.cells) > 1), 0)
    # Lone cells above the grid are titles, unless they sit in its column of text.
    if start and not _titles(rows[:start], rows[start:]):
        start = 0
    if rows and heads_figures(rows[start], rows[start + 1 : start + HEADER_WITHIN]):
        return rows[start], start + 1
    return None, start


def read_grid(rows: Sequence[Row], found: Found) -> None:
    header, start = body_of(rows)
    names = header.cells if header else {}
    found.headings += [row.first for row in rows[:start] if row is not header]
    found.headless = not start
    body = rows[start:]
    if len(names) > 1:
        found.headings += [row.first for row in body if _is_comment(row) or _is_total(row)]
        body = [row for row in body if row.cells != names and not _is_comment(row) and not _is_total(row)]
    read_rows(names, body, found)


def read_rows(names: Mapping[int, str], rows: Sequence[Row], found: Found) -> list[int]:
    """Takes the cards from the columns that hold them, and returns those columns."""
    columns = {index: Column(name) for index, name in names.items()}
    for row in rows:
        for index, cell in row.cells.items():
            columns.setdefault(index, Column(cell, named=False)).cells.append(cell)
        check_columns(len(columns))
    rows = _without_prompts(columns, rows, found)
    indexes = {columns[index]: index for index in sorted(columns)}
    chosen = [indexes[column] for column in choose(list(indexes), found)]
    found.exact = any(columns[index].role is Role.EXPORT for index in chosen)
    for row in rows:
        for cell in filter(None, map(row.cells.get, chosen)):
            found.add(unguard(cell) if found.exact else cell, row.line, whole=len(chosen) > 1)
    if len(chosen) == 2 and not names:
        for label, index in zip((Wording.FIRST_COLUMN, Wording.SECOND_COLUMN), chosen, strict=True):
            side = [Entry(row.cells[index], row.line) for row in rows if index in row.cells]
            found.offer(Remark(Wording.BOTH_COLUMNS), Remark(label), side)
        found.notes.append(Remark(Wording.PAIRED))
    return chosen


def _without_prompts(columns: dict[int, Column], rows: Sequence[Row], found: Found) -> Sequence[Row]:
    """Prompts have a column of their own, or a column marks their rows. Either is taken out of `columns`."""
    if prompts := prompt_lists({c.name: c.cells for c in columns.values() if c.named}):
        for index in [index for index, column in columns.items() if column.name in prompts]:
            found.prompts += len(columns.pop(index).cells)
        return rows
    for index, marks in [(i, marks) for i, column in columns.items() if (marks := prompt_marks(column))]:
        kept = [row for row in rows if row.cells.get(index) not in marks]
        marked = [" ".join(row.cells.values()) for row in rows if row.cells.get(index) in marks]
        if kept and are_prompts(marked) and not are_prompts([" ".join(r.cells.values()) for r in kept]):
            del columns[index]
            found.prompts += len(marked)
            return kept
    return rows


def _states_kind(row: Row, top: Sequence[Row]) -> bool:
    """A cell is no name of a column if most rows open with "Prompt" or "Response"."""
    kinds = sum(role_of(other.first) is Role.LIKELY and len(other.cells) > 1 for other in top)
    return role_of(row.first) is Role.LIKELY and kinds > max(2, len(top) * 0.8)


def _is_total(row: Row) -> bool:
    return (
        squash(row.first) in ("total", "totals", "grandtotal") and sum(map(is_prose, row.cells.values())) == 1
    )


def _could_name(cell: str) -> bool:
    return not isinstance(cell, NotText) and not cell.isdigit()


def _is_comment(row: Row) -> bool:
    return len(row.cells) == 1 and row.cells.get(0, "").startswith("# ")


def _titles(above: Sequence[Row], grid: Sequence[Row]) -> bool:
    top = grid[:HEADER_WITHIN]
    if sum(len(row.cells) > 1 for row in top) <= len(top) / 2:
        return False
    apart = top[0].line > above[-1].line + 1
    column = min(above[0].cells)
    return apart or heads_figures(top[0], top[1:]) or not is_prose(top[-1].cells.get(column, ""))


def heads_figures(row: Row, below: Sequence[Row]) -> bool:
    """A row of words is a header if one of them stands over figures or codes."""
    if len(row.cells) < 2 or not all(map(_could_name, row.cells.values())):
        return False
    for index, name in row.cells.items():
        under = [other.cells[index] for other in below if index in other.cells]
        worded = is_prose(name) or role_of(name) is Role.BOOKKEEPING
        if under and worded and sum(map(is_prose, under)) < len(under) / 2:
            return True
    # A data frame's index has no name.
    return (
        bool(below)
        and all(0 in r.cells and not has_letters(r.cells[0]) for r in below)
        and 0 not in row.cells
    )
