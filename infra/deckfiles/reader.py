"""The one way in for a deck file: find its form by its content, then apply the rules that all forms share."""

import codecs
from contextlib import suppress
from dataclasses import dataclass, field

from infra.deckfiles import jsontext, looks
from infra.deckfiles.decoding import decode
from infra.deckfiles.delimited import SEPARATORS, read_lines
from infra.deckfiles.entries import Found, check_values, clip
from infra.deckfiles.jsonshapes import read_json
from infra.deckfiles.limits import MAX_BYTES, MAX_CARD_LENGTH, MAX_CARDS, MAX_DISTINCT, MAX_ENTRIES, fold
from infra.deckfiles.markup import without_markup
from infra.deckfiles.remarks import DeckRefused, Remark, Wording, examples, listed, quoted
from infra.deckfiles.sentences import split_sentences

__all__ = ["DeckFile", "DeckRefused", "read_deck"]

MAX_OTHERS = 2


@dataclass(frozen=True, slots=True)
class DeckFile:
    cards: list[str]
    notes: list[Remark]
    """What was left out or guessed."""
    label: Remark = field(default_factory=lambda: Remark(Wording.AS_READ))
    """What sets this reading apart from the others."""
    others: list["DeckFile"] = field(default_factory=list)
    """Less likely readings of the same file, each with its own notes and no others."""


def read_deck(content: bytes, name: str) -> DeckFile:
    """At least one card, or `DeckRefused`. The name only settles what the content leaves open."""
    if len(content) > MAX_BYTES:
        raise DeckRefused(Wording.TOO_BIG, size=len(content), limit=MAX_BYTES)
    found = Found()
    if content.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        from infra.deckfiles.workbook import read_workbook  # openpyxl is slow to import.

        read_workbook(content, found)
    else:
        _read_text(content, name.lower(), found)
    texts = list(dict.fromkeys(entry.text for entry in found.entries))
    if len(texts) > MAX_DISTINCT:
        raise DeckRefused(Wording.TOO_MANY_CARDS, count=len(texts), limit=MAX_CARDS)
    # An export that has lost its byte-order mark was saved again, and may have lost letters too.
    if not (found.exact and content.startswith(codecs.BOM_UTF8)):
        looks.refuse_damaged(texts, found)
    small = len(found.entries) <= MAX_CARDS  # Each reading costs as much time as the first.
    deck = _deck(found)
    for reading in found.others[:MAX_OTHERS] if small else []:
        with suppress(DeckRefused):
            other = _deck(reading)
            if all(other.cards != known.cards for known in (deck, *deck.others)):
                deck.others.append(other)
    return deck


def _read_text(content: bytes, name: str, found: Found) -> None:
    text, found.notes = decode(content)
    if not text or text.isspace():
        raise DeckRefused(Wording.EMPTY)
    if jsontext.is_json(text, named_json=name.endswith((".json", ".json5", ".jsonl"))):
        value = jsontext.parse(text)
        del text  # Up to 40 MB.
        read_json(value, found)
    else:
        lines = _lines(text)
        del text
        read_lines(lines, name, found)


def _lines(text: str) -> list[str]:
    # A spreadsheet may save a million empty rows after the last card.
    end = text.find("\n", len(text.rstrip(SEPARATORS + " \n")))
    text = text[:end] if end >= 0 else text
    check_values(text.count("\n"))
    lines = text.split("\n")
    check_values(sum(1 for line in lines if line.strip(SEPARATORS + " ")), MAX_ENTRIES)
    return lines


def _interpret(found: Found) -> None:
    """From entries as they were written to one card each."""
    texts = dict.fromkeys(entry.text for entry in found.entries)
    changed = {t: clip(plain.replace("\xa0", " ")) for t in texts if (plain := without_markup(t)) != t}
    if len(changed) > 1:
        found.rewrite(changed)
        found.notes += examples(Wording.MARKUP, list(changed.values()))
    else:  # One card may be about HTML.
        found.doubts += changed
    looks.drop_prompts(found)
    title = looks.possible_title(found)
    split_sentences(found, title)
    if title and title in found.entries[:1]:  # It stays a card, since nothing says that it is not one.
        found.doubts = [text for text in found.doubts if text != title.text]
        rest = [entry for entry in found.entries if entry.place != title.place]
        found.offer(Remark(Wording.KEEP_FIRST), Remark(Wording.DROP_FIRST), rest)
        found.notes.append(Remark(Wording.MAYBE_TITLE, {"text": quoted(title.text)}))


def _deck(found: Found) -> DeckFile:
    if not found.exact:
        _interpret(found)
    entries, notes = found.entries, []
    too_long = [entry.place for entry in entries if len(entry.text) > MAX_CARD_LENGTH]
    fitting = [entry.text for entry in entries if len(entry.text) <= MAX_CARD_LENGTH]
    cards: dict[str, str] = {}
    for text in dict.fromkeys(fitting):
        cards.setdefault(fold(text), text)
    if len(cards) > MAX_CARDS:
        raise DeckRefused(Wording.TOO_MANY_CARDS, count=len(cards), limit=MAX_CARDS)
    if repeats := len(fitting) - len(cards):
        notes.append(Remark(Wording.REPEATS, {"count": repeats}))
    if too_long:
        wording = Wording.LONG_LINES if found.by_line else Wording.LONG_ENTRIES
        places = listed(dict.fromkeys(too_long))
        notes.append(Remark(wording, {"limit": MAX_CARD_LENGTH, "count": len(too_long), "places": places}))
    if found.prompts:
        notes.append(Remark(Wording.PROMPTS, {"count": found.prompts}))
    notes += examples(Wording.NOT_TEXT, found.not_text)
    if not cards:
        # If everything was left out, the reason for that says more than "no cards".
        if causes := notes or [note for note in found.notes if note.wording is Wording.UNSPLIT]:
            raise DeckRefused(causes[-1].wording, **causes[-1].values)
        raise DeckRefused(Wording.NO_CARDS)
    notes += examples(Wording.HEADINGS, found.headings)
    doubts = looks.doubtful(list(cards.values()), found)
    return DeckFile(list(cards.values()), examples(Wording.DOUBTS, doubts) + notes + found.notes, found.label)
