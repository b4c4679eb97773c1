"""What each form of file yields, before the rules that all forms share."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from infra.deckfiles.limits import MAX_CARD_LENGTH, MAX_CARDS, MAX_COLUMNS, MAX_ENTRIES, MAX_VALUES, tidy
from infra.deckfiles.remarks import DeckRefused, Remark, Wording

LONGEST_ENTRY = 3 * MAX_CARD_LENGTH
"""Room for two cards and the question around them."""

_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*+m")


class NotText(str):
    """A number, date, error or the like, spelled out so that a note can quote it."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Entry:
    text: str
    place: int
    """Its line or row; in JSON, its position in the list."""
    whole: bool = False
    """The file's form says that this is one card, whatever it reads like."""


@dataclass(slots=True)
class Found:
    entries: list[Entry] = field(default_factory=list)
    headings: list[str] = field(default_factory=list)
    not_text: list[str] = field(default_factory=list)
    prompts: int = 0
    notes: list[Remark] = field(default_factory=list)
    by_line: bool = True
    doubts: list[str] = field(default_factory=list)
    """Entries that are kept, but may not be cards."""
    exact: bool = False
    """Every entry is a card as it stands, as in our own export."""
    headless: bool = False
    """Nothing stands above the first entry, so it could be a title."""
    hinge: re.Pattern[str] | None = None
    """Where entries split in two, if this reading was offered for that."""
    label: Remark = field(default_factory=lambda: Remark(Wording.AS_READ))
    others: list["Found"] = field(default_factory=list)

    def offer(self, own: Remark, label: Remark, entries: list[Entry]) -> "Found":
        """Adds another reading, with what is known so far. `own` names this reading, if nothing has yet."""
        self.label = own if self.label.wording is Wording.AS_READ else self.label
        other = Found(entries, [*self.headings], self.not_text, self.prompts, [*self.notes], self.by_line)
        other.label = label
        self.others.append(other)
        return other

    def rewrite(self, texts: Mapping[str, str]) -> None:
        """Gives entries the new texts, and drops those that are left with none."""
        entries = (Entry(texts.get(e.text, e.text), e.place, e.whole) for e in self.entries)
        self.entries = [entry for entry in entries if entry.text]

    def add(self, text: str, place: int, *, whole: bool = False) -> None:
        if isinstance(text, NotText):
            self.not_text.append(text)
        elif text := clip(text):
            self.entries.append(Entry(text, place, whole))
            check_values(len(self.entries), MAX_ENTRIES)


def clip(text: str) -> str:
    """Bound the work on one entry. What is clipped stays too long to be a card, so no card is cut."""
    if len(text := text.strip()) > 10 * LONGEST_ENTRY:
        return tidy(text[:LONGEST_ENTRY]).ljust(LONGEST_ENTRY + 1, "…")
    text = tidy(_COLOUR_CODE.sub("", text))
    return text if len(text) <= LONGEST_ENTRY else text[:LONGEST_ENTRY] + "…"


def check_values(count: int, limit: int = MAX_VALUES) -> None:
    if count > limit:
        raise DeckRefused(Wording.TOO_MANY_VALUES, limit=limit, cards=MAX_CARDS)


def check_columns(count: int) -> None:
    if count > MAX_COLUMNS:
        raise DeckRefused(Wording.TOO_WIDE, limit=MAX_COLUMNS)
