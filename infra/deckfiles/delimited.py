"""CSV and its kin: whether a text is a grid at all, and by which separator."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from infra.deckfiles.columns import Role, Row, role_of
from infra.deckfiles.entries import Found, check_values, clip
from infra.deckfiles.grid import body_of, heads_figures, named_header, read_grid
from infra.deckfiles.limits import MAX_COLUMNS
from infra.deckfiles.looks import refuse_code
from infra.deckfiles.plain import read_plain
from infra.deckfiles.remarks import DeckRefused, Wording, quoted

SEPARATORS = "\t;,|"
_NO_SEPARATOR = "\x1f"
_SAMPLE_LINES = 60
_SAMPLE_WIDTH = 2000
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*', re.IGNORECASE)
_MARKDOWN_RULE = re.compile(r"[|:\s]*+-[-|:\s]*+")
# Prose has a space after its commas and semicolons, except inside a figure.
_PROSE_MARK = re.compile(r"[,;|] |(?<=\d),(?=\d{3}\b)")


def read_lines(lines: list[str], name: str, found: Found) -> None:
    """A grid if the lines make one, and otherwise a plain list."""
    named_csv = name.endswith((".csv", ".tsv"))
    top = _single_column(_sample(lines))
    header = named_header(top)
    exported = header is not None and top[header].role is Role.EXPORT
    if not exported:
        # A cell in quotes, before an empty one, would pass for an item of a program's list.
        refuse_code([line.rstrip(",;") for line in lines] if named_csv else lines, name)
    hint = _EXCEL_HINT.fullmatch(lines[0])
    if hint:
        lines = ["", *lines[1:]]
    separator = hint[1] if hint and hint[1] in SEPARATORS else _separator(lines, named_csv)
    if separator:
        check_values(sum(line.count(separator) + 1 for line in lines))
        read_grid(_grid(lines, separator), found)
    # In a text file, only quotes or our own header show that this is CSV.
    elif named_csv or exported or (header == 0 and any(line.startswith('"') for line in lines)):
        read_grid(_single_column(lines), found)
    else:
        read_plain(lines, found)


def _sample(lines: Sequence[str]) -> list[str]:
    filled = (number for number, line in enumerate(lines, 1) if line.strip(SEPARATORS + " "))
    end = max(islice(filled, _SAMPLE_LINES), default=0)
    return [line[:_SAMPLE_WIDTH] for line in lines[:end]]


def _separator(lines: Sequence[str], named_csv: bool) -> str | None:
    sample = _sample(lines)
    scores = {separator: _evidence(sample, separator, named_csv) for separator in SEPARATORS}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] else None


def _evidence(sample: Sequence[str], separator: str, named_csv: bool) -> int:
    """How surely the separator makes a grid of these lines: 0 for not at all."""
    check_values(sum(line.count(separator) for line in sample))
    records = [(line, cells) for line, cells in _records(sample, separator, strict=False) if any(cells)]
    rows = [row for line, cells in records if (row := _row(line, cells[:MAX_COLUMNS]))]
    widths = {line: len(cells) for line, cells in records}
    header, start = body_of(rows)
    body = rows[start:]
    split = [row for row in body if widths[row.line] > 1]
    tight = [row for row in split if separator in _PROSE_MARK.sub("", sample[row.line - 1])]
    if header and header.role is Role.EXPORT and widths[header.line] == 1:
        return 0
    if header and widths[header.line] > 1:
        even = sum(widths[row.line] == widths[header.line] for row in body) > len(body) / 2
        spaced = separator not in _PROSE_MARK.sub("", sample[header.line - 1])
        if spaced and separator != "|" and not _reads_as_names(header, body):
            return 0
        if header.role >= Role.LIKELY and (named_csv or even or header.role is Role.OPTION):
            return 3
        if even and (named_csv or len(tight) > len(body) / 2):
            return 2
    if header or len(split) <= len(body) / 2:
        return 0
    uniform = len({widths[row.line] for row in body}) == 1
    if named_csv:
        numbered = all(row.cells.get(0, "").isdigit() for row in split)
        regular = len(tight) > len(body) / 2 or numbered or (uniform and len(body) > 3)
        return int(regular) + (separator == "\t")
    if separator == "\t":
        return int(uniform and all(len(row.cells) > 1 for row in body))
    # Two cells between bars are left to be split as a sentence is, unless the first is a number.
    if separator == "|" and len(split) == len(body) > 1:
        return int(all(len(row.cells) > 2 or 0 not in row.cells or row.first.isdigit() for row in body))
    return int(len(tight) == len(body) > 1 and all(row.cells.get(0, "").isdigit() for row in body))


def _reads_as_names(row: Row, below: Sequence[Row]) -> bool:
    """As "id, card" does, and "Call, text, or email your ex" does not."""
    names = row.cells.values()
    known = sum(role_of(name) is not Role.UNKNOWN for name in names)
    opens_well = role_of(row.first) is not Role.UNKNOWN or known > 1 or row.role is Role.OPTION
    return (opens_well or heads_figures(row, below)) and all(len(name.split()) <= 2 for name in names)


def _grid(lines: Sequence[str], separator: str) -> list[Row]:
    try:
        records = list(_records(lines, separator, strict=True))
    except DeckRefused:
        if separator not in "\t|":
            raise
        # Most writers of these do not quote, so a quotation mark is part of the card.
        records = [(number, line.split(separator)) for number, line in enumerate(lines, 1)]
    rows = [row for line, cells in records if (row := _row(line, cells))]
    widths = {line: len(cells) for line, cells in records}
    header, start = body_of(rows)
    usual = Counter(widths[row.line] for row in rows[start:])
    width = widths[header.line] if header else max(usual, key=usual.__getitem__, default=0)
    for row in rows[start:]:
        if max(row.cells) >= width and not row.cells.get(0, "").startswith("# "):
            shown = quoted(separator) if separator != "\t" else "⇥"
            raise DeckRefused(Wording.RAGGED_ROW, line=row.line, separator=shown)
    return rows


def _records(lines: Sequence[str], separator: str, *, strict: bool) -> Iterator[tuple[int, list[str]]]:
    """Each record with the line that it starts on."""
    reader = csv.reader(
        (f"{line.rstrip(' ')}\n" for line in lines), delimiter=separator, skipinitialspace=True, strict=strict
    )
    line = 1
    try:
        for cells in reader:
            if cells and not (separator == "|" and _MARKDOWN_RULE.fullmatch(lines[line - 1])):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise DeckRefused(Wording.BAD_QUOTES, line=line) from None


def _row(line: int, cells: Sequence[str]) -> Row | None:
    filled = {index: text for index, cell in enumerate(cells) if cell and (text := clip(cell))}
    return Row(line, filled) if filled else None


def _single_column(lines: Sequence[str]) -> list[Row]:
    """Quotes are honoured, but a comma never splits a card."""
    try:
        cells = {line: " ".join(parts) for line, parts in _records(lines, _NO_SEPARATOR, strict=True)}
    except DeckRefused:
        cells = dict(enumerate(map(_unquoted, lines), 1))
    return [row for line, cell in cells.items() if (row := _row(line, [cell]))]


def _unquoted(line: str) -> str:
    cell = re.fullmatch(r'"((?:[^"]++|"")*+)"', line.strip())
    return cell[1].replace('""', '"') if cell else line
