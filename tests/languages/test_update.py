"""`make texts`."""

import gettext
from io import BytesIO

import polib
import pytest

from tests.languages.source import Use, uses
from tests.languages.update import main, refresh, start


def french(**translations):
    catalogue = start("fr")
    catalogue.extend(polib.POEntry(msgid=text, msgstr=said) for text, said in translations.items())
    return catalogue


@pytest.mark.parametrize(
    ("code", "name", "forms"),
    [
        ("de", "Deutsch", [1, 0, 1, 1]),
        ("ru", "Русский", [2, 0, 1, 2]),
        ("id", "Indonesia", [0, 0, 0, 0]),
        ("zh-hans", "中文", [0, 0, 0, 0]),
    ],
)
def test_a_new_language_starts_with_its_name_its_plural_rule_and_every_text(tmp_path, code, name, forms):
    main([code], tmp_path)
    catalogue = polib.pofile(str(tmp_path / f"{code}.po"))
    compiled = gettext.GNUTranslations(BytesIO(catalogue.to_binary()))
    assert name in compiled.info()["x-language-name"]
    assert [compiled.plural(count) for count in (0, 1, 2, 5)] == forms
    assert {entry.msgid for entry in catalogue.untranslated_entries()} == {use.text for use in uses()}
    assert len(catalogue.find("{count} point").msgstr_plural) == max(forms) + 1


@pytest.mark.parametrize("code", ["en", "zz", "French", "../fr"])
def test_only_another_language_can_be_started(tmp_path, code):
    with pytest.raises(SystemExit, match="2"):
        main([code], tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_a_second_run_changes_nothing_and_the_header_is_kept(folder):
    main([], folder)
    first = (folder / "km.po").read_bytes()
    main(["km"], folder)
    assert (folder / "km.po").read_bytes() == first
    assert b"model-written, and no native speaker has reviewed it" in first


def test_a_kept_text_keeps_its_translation_a_new_one_is_empty_and_a_gone_one_is_dropped():
    catalogue = french(Join="Rejoindre", Leave="Partir")
    refresh(catalogue, [Use("lobby.py", "Start"), Use("lobby.py", "Join"), Use("board.py", "Join")])
    assert [(entry.msgid, entry.msgstr, entry.fuzzy) for entry in catalogue] == [
        ("Start", "", False),
        ("Join", "Rejoindre", False),
    ]
    assert catalogue.find("Join").occurrences == [("lobby.py", ""), ("board.py", "")]


def test_a_reworded_text_is_fuzzy_and_shows_what_it_was():
    catalogue = french(**{"That has to wait for the vote.": "Cette manche est finie."})
    refresh(catalogue, [Use("refusals.py", "That has to wait for the next vote.")])
    [entry] = catalogue
    assert entry.fuzzy
    assert (entry.previous_msgid, entry.msgstr) == (
        "That has to wait for the vote.",
        "Cette manche est finie.",
    )
