"""Where the header and the body of a grid are, whether it came from CSV, a worksheet or JSON."""

from collections.abc import Sequence

from infra.deckfiles.columns import Role, Row, has_letters, is_prose, read_rows, role_of, squash
from infra.deckfiles.entries import Found, NotText

HEADER_WITHIN = 12
"""Rows with something in them."""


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


def _states_kind(row: Row, top: Sequence[Row]) -> bool:
    """A cell is no name of a column if most rows open with "Prompt" or "Response"."""
    kinds = sum(role_of(other.first) is Role.LIKELY and len(other.cells) > 1 for other in top)
    return role_of(row.first) is Role.LIKELY and kinds > max(2, len(top) * 0.8)


def _is_total(row: Row) -> bool:
    words = sum(map(is_prose, row.cells.values()))
    return squash(row.first) in ("total", "totals", "grandtotal") and words == 1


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
    indexed = all(0 in other.cells and not has_letters(other.cells[0]) for other in below)
    return bool(below) and 0 not in row.cells and indexed  # A data frame's index has no name.
