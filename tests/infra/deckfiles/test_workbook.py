import io
import struct
import tracemalloc
import zipfile

import openpyxl
import pytest

from infra.deckfiles.export import HEADER
from infra.deckfiles.reader import read_deck
from infra.deckfiles.remarks import DeckRefused, Wording

SHEET = "xl/worksheets/sheet1.xml"


def workbook(hidden=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def archive(parts, method=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as packed:
        for name, data in parts.items():
            packed.writestr(name, data)
    return content.getvalue()


def with_sheet(rows, prologue="", method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(io.BytesIO(workbook(One=[]))) as source:
        parts = {name: source.read(name) for name in source.namelist() if name != SHEET}
    namespace = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    parts[SHEET] = f'{prologue}<worksheet xmlns="{namespace}"><sheetData>{rows}</sheetData></worksheet>'
    return archive(parts, method)


def understated(content):
    """The archive claims that its last part is small."""
    size = content.rindex(b"PK\x01\x02") + 24
    return content[:size] + struct.pack("<I", 100) + content[size + 4 :]


def test_a_workbook_is_known_by_its_content_and_read_like_any_grid():
    rows = [
        ["Our deck"],
        [],
        [None, "ID", "Card", "Votes"],
        [None, 1, " Eat\na slug ", 3],
        [],
        [None, 2, "Cry", 4],
    ]
    assert read_deck(workbook(One=rows, Empty=[]), "deck.csv").cards == ["Eat a slug", "Cry"]


def test_numbers_errors_and_formulas_among_the_cards_are_reported():
    deck = read_deck(workbook(One=[["card"], ["Cry"], [42], ["#NAME?"], ["=A2"]]), "deck.xlsx")
    assert deck.cards == ["Cry"]
    assert str(deck.notes[0]).endswith("3 (“42”, “#NAME?”, “=A2”)")


def test_an_export_saved_as_a_workbook_is_still_exact():
    content = workbook(One=[[HEADER], ["'=1+1"], ["Tea or mud"], ["Up or down"]])
    assert read_deck(content, "deck.xlsx").cards == ["=1+1", "Tea or mud", "Up or down"]


def test_the_sheet_with_cards_is_read_and_the_others_are_named():
    content = workbook(About=[["Hello"]], Two=[["card"], ["Cry"]], Old=[["card"], ["Hop"]], hidden=["Old"])
    deck = read_deck(content, "deck.xlsx")
    assert deck.cards == ["Cry"]
    assert deck.notes[0].values == {"used": "“Two”", "ignored": "“About”, “Old”"}


def test_rival_sheets_are_refused_by_name():
    with pytest.raises(DeckRefused, match="“Food”, “Work”"):
        read_deck(workbook(Food=[["Cry"]], Work=[["Hop"]]), "deck.xlsx")


def test_a_cell_in_the_far_corner_is_read_without_the_gap():
    content = with_sheet('<row r="1048576"><c r="XFD1048576" t="str"><v>Cry</v></c></row>')
    assert read_deck(content, "deck.xlsx").cards == ["Cry"]


BOMBS = {
    "zip bomb": (lambda: with_sheet(" " * 11_000_000), Wording.TOO_BIG_UNPACKED),
    "false size": (lambda: understated(with_sheet(" " * 40_000_000)), Wording.BAD_WORKBOOK),
    "bzip2": (lambda: with_sheet("", method=zipfile.ZIP_BZIP2), Wording.BAD_WORKBOOK),
    "entities": (lambda: with_sheet("&a;", '<!DOCTYPE x [<!ENTITY a "b">]>'), Wording.BAD_WORKBOOK),
    "namespace": (lambda: with_sheet(f'<row xmlns:a="{"u" * 9999}"/>'), Wording.BAD_WORKBOOK),
    "empty cells": (lambda: with_sheet(f"<row>{'<c/>' * 260_000}</row>"), Wording.TOO_MANY_VALUES),
    "cut short": (lambda: with_sheet("")[:900], Wording.BAD_WORKBOOK),
    "document": (lambda: archive({"word/document.xml": "<a/>"}), Wording.WRONG_KIND),
}


@pytest.mark.parametrize("kind", BOMBS)
def test_a_hostile_or_broken_archive_is_refused_before_it_grows(kind):
    make, wording = BOMBS[kind]
    content = make()
    tracemalloc.start()
    try:
        with pytest.raises(DeckRefused) as refusal:
            read_deck(content, "deck.xlsx")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert refusal.value.remark.wording is wording
    assert peak < 20_000_000
