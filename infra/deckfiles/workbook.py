"""xlsx, read as the untrusted archive of XML that it is."""

import io
import re
import warnings
import zipfile
from collections.abc import Mapping
from typing import IO, Any
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import iterparse
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import FORMULA_TAG, ROW_TAG, WorkSheetParser

from infra.deckfiles.columns import Role, Row, role_of
from infra.deckfiles.entries import Found, NotText, check_values, clip
from infra.deckfiles.grid import named_header, read_grid
from infra.deckfiles.limits import MAX_BYTES
from infra.deckfiles.remarks import DeckRefused, Remark, Wording, listed, quoted

MAX_PARTS = 1000
_OTHER_ARCHIVES = {"word/document.xml": "docx", "content.xml": "ods, odt", "ppt/presentation.xml": "pptx"}
_UNUSED = ("xl/styles", "xl/theme/", "xl/calcChain", "xl/drawings/", "xl/charts/", "xl/pivot", "xl/comments")
# What no spreadsheet writes and a parser would multiply: a DTD, UTF-16 that could hide one,
# a namespace that lengthens every tag, and a tag or text longer than any cell.
_UNSAFE_XML = re.compile(
    rb"""<!DOCTYPE|\x00|xmlns[^\s=]{0,99}+\s*+=\s*+(?:"[^"]{150}|'[^']{150})|xmlns[^\s=]{100}|<[^<]{200000}"""
)
_PREFIXED_ATTRIBUTE = re.compile(rb":[^\s:=<>]++\s*+=")
_CELL_TAG = re.compile(rb"<(?:\w+:)?(?:c|v|t|is|si|row|f)[ />]")


def read_workbook(content: bytes, found: Found) -> None:
    try:
        with warnings.catch_warnings(action="ignore"):  # Of features that openpyxl would not save again.
            sheets, hidden = _sheets(_unpacked(content))
    except DeckRefused:
        raise
    except Exception as error:  # Neither zipfile nor openpyxl has one error for a bad file.
        raise DeckRefused(Wording.BAD_WORKBOOK) from error
    visible = [name for name in sheets if name not in hidden]
    chosen = (
        [name for name in visible if role_of(name) is Role.CARD]
        or [name for name in visible if named_header(sheets[name]) is not None]
        or visible
    )
    if len(chosen) > 1:
        raise DeckRefused(Wording.WHICH_SHEET, names=listed(map(quoted, chosen)))
    if not chosen:
        raise DeckRefused(Wording.NO_CARDS)
    if ignored := listed(quoted(name) for name in sheets if name != chosen[0]):
        found.notes.append(Remark(Wording.SHEETS_IGNORED, {"used": quoted(chosen[0]), "ignored": ignored}))
    read_grid(sheets[chosen[0]], found)


def _unpacked(content: bytes) -> io.BytesIO:
    """A copy without compression, so that nothing later can be misled by a size that the archive claims."""
    if content.count(b"PK\x01\x02") > MAX_PARTS:
        raise DeckRefused(Wording.BAD_WORKBOOK)
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as archive, zipfile.ZipFile(copy, "w") as plain:
        size = sum(part.file_size for part in archive.infolist())
        if size > MAX_BYTES:
            raise DeckRefused(Wording.TOO_BIG_UNPACKED, size=size, limit=MAX_BYTES)
        names = archive.namelist()
        if not any(name.startswith("xl/") for name in names):
            kind = next((kind for name, kind in _OTHER_ARCHIVES.items() if name in names), "zip")
            raise DeckRefused(Wording.WRONG_KIND, kind=kind)
        values = 0
        for part in archive.infolist():
            # zipfile bounds its output for these two methods only, and only when given a size.
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise DeckRefused(Wording.BAD_WORKBOOK)
            if not part.filename.endswith((".xml", ".rels")) or part.filename.startswith(_UNUSED):
                continue
            with archive.open(part) as source:
                data = source.read(part.file_size)
            if _UNSAFE_XML.search(data):
                raise DeckRefused(Wording.BAD_WORKBOOK)
            values += _weight(data)
            check_values(values)
            plain.writestr(part.filename, data)
    return copy


def _weight(xml: bytes) -> int:
    """About how many values it costs to parse. Tags other than a cell's become large objects."""
    tags = xml.count(b"<") - xml.count(b"</")
    cell_tags = sum(1 for _ in _CELL_TAG.finditer(xml))
    prefixed = sum(1 for _ in _PREFIXED_ATTRIBUTE.finditer(xml))
    return max(cell_tags + 4 * (tags - cell_tags), xml.count(b"=") * 2 // 3) + 3 * prefixed


def _sheets(archive: io.BytesIO) -> tuple[dict[str, list[Row]], set[str]]:
    """The rows of each sheet that has any, and the names of the hidden ones.

    These are the steps of `load_workbook`, less styles and charts, which were not unpacked.
    """
    reader: Any = ExcelReader(archive, read_only=True, data_only=True, keep_links=False)
    with reader.archive:
        reader.read_manifest()
        reader.read_strings()
        reader.read_workbook()
        # Cleaned once each: every cell may refer to the same huge string.
        strings = [clip(unescape(text)) for text in reader.shared_strings]
        parts = {link.target: sheet for sheet, link in reader.parser.find_sheets()}
        sheets = {}
        for part, sheet in parts.items():
            with reader.archive.open(part) as source:
                if rows := _rows(source, strings):
                    sheets[clip(sheet.name)] = rows
    return sheets, {clip(sheet.name) for sheet in parts.values() if sheet.state != "visible"}


def _rows(source: IO[bytes], strings: list[str]) -> list[Row]:
    # This parser is private, hence the pin on openpyxl. The public `iter_rows` pads a row to its last
    # cell, 16,384 at worst, and gives a formula that was never worked out as an empty cell.
    parser: Any = WorkSheetParser(source, strings, data_only=True)
    rows = []
    for _, element in iterparse(source, forbid_dtd=True):
        if element.tag == ROW_TAG:
            line, cells = parser.parse_row(element)
            texts = {cell["column"] - 1: _text(cell, tag) for cell, tag in zip(cells, element, strict=True)}
            if filled := {column: text for column, text in texts.items() if text}:
                rows.append(Row(line, filled))
            element.clear()
    return rows


def _text(cell: Mapping[str, Any], tag: Element) -> str:
    value = cell["value"]
    if value is None:
        # A formula that no spreadsheet has worked out yet is reported, not skipped.
        formula = tag.findtext(FORMULA_TAG)
        return NotText(clip(f"={formula}")) if formula and tag.get("t") != "str" else ""
    if isinstance(value, str) and cell["data_type"] != "e":
        return value if tag.get("t") == "s" else clip(unescape(value))
    return NotText(clip(str(value)))
