"""Which columns of a grid, or fields of JSON records, hold the cards."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import lru_cache

from infra.deckfiles.entries import Entry, Found, NotText, check_columns
from infra.deckfiles.export import HEADER, unguard
from infra.deckfiles.remarks import DeckRefused, Remark, Wording, listed, quoted


class Role(IntEnum):
    """What a name says about its column, from the least promising to the most."""

    BOOKKEEPING = 0
    UNKNOWN = 1
    LIKELY = 2
    CARD = 3
    OPTION = 4
    EXPORT = 5


_SIDE = "(?:[a-d1-4]|one|two|first|second|left|right|red|blue)"
_OPTION = "(?:opt(?:ion)?|choice|card|poison|answer|side|text|(?:wouldyou)?rather)"
_ROLES = {
    Role.OPTION: rf"(?:{_OPTION}{_SIDE}|{_SIDE}{_OPTION}|option\d+)(?:text)?",
    Role.CARD: "(?:white|custom|my)?(?:cards?|texts?|poisons?){1,2}",
    Role.LIKELY: "(?:question|option|choice|dilemma|response|answer|sentence|prompt|white|blackcard)s?"
    "(?:cards?)?(?:text)?|content|wouldyourather|wyr|card(?:name|title|content|description)"
    "|(?:card|text|poison)en(?:glish)?",
}
_BOOKKEEPING = re.compile(
    r"^(?:#|no|nr|key|slug)$|(?:\b|_)(?:id|uuid|index|number|votes?|count|date|created|updated|timestamp|url)(?:\b|_)"
)
_SIDES = "a/b 1/2 one/two this/that left/right red/blue first/second either/or wouldyourather/or"
_PAIRS = [sides.split("/") for sides in _SIDES.split()]
_BARE_PAIRS = [{a, b} for a, b in _PAIRS if a not in ("1", "one")] + [
    {form.format(a), form.format(b)}
    for form in ("question{}", "{}question", "dilemma{}", "scenario{}", "wyr{}")
    for a, b in _PAIRS
]
# Other games have two kinds of card: prompts, which are black, and their answers, which are white.
_PROMPT = re.compile("(black|call|prompt|question|q|b)s?(?:cards?)?(?:text)?")
_ANSWER = re.compile("(white|response|answer|a|w)s?(?:cards?)?(?:text)?")
_PROMPT_FLAG = re.compile("is(?:black|prompt|question)(?:card)?|black|pick|numanswers|blanks")
BLANK = re.compile(r"(?<![^\s\"“#])_{1,2}(?![\w^)])|_{3,}|\[blank\]|\{(?:blank)?\}", re.IGNORECASE)
_LETTER = re.compile(r"[^\W\d_]|\?{4}")  # Letters that a save has lost must be read, to be refused.
# Codes such as c-017, dates, links and flags have letters but are not prose.
_CODE = re.compile(r"(?=\S*\d)[!-~]+|https?://\S+|true|false|yes|no|n/?a|null|none|nan", re.IGNORECASE)
_SAMPLE = 200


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


@dataclass(slots=True, eq=False)
class Column:
    name: str
    named: bool = True
    cells: list[str] = field(default_factory=list)

    @property
    def role(self) -> Role:
        return role_of(self.name) if self.named else Role.UNKNOWN


def has_letters(cell: str) -> bool:
    return not isinstance(cell, NotText) and bool(_LETTER.search(cell))


def is_prose(cell: str) -> bool:
    return has_letters(cell) and not _CODE.fullmatch(cell)


@lru_cache(maxsize=256)
def squash(name: str) -> str:
    """`Option A`, `option_a` and `optionA` are one name."""
    return re.sub(r"[\W_]+", "", name[:60].casefold())


@lru_cache(maxsize=256)
def role_of(name: str) -> Role:
    if squash(name) == squash(HEADER):
        return Role.EXPORT
    if _BOOKKEEPING.search(re.sub("(?<=[a-z])(?=[A-Z])", " ", name).casefold()) or name.endswith("#"):
        return Role.BOOKKEEPING
    return next((role for role in _ROLES if re.fullmatch(_ROLES[role], squash(name))), Role.UNKNOWN)


def bare_pair(names: Sequence[str]) -> set[str]:
    """Names such as A and B, which mean a pair only when both are there."""
    present = {squash(name) for name in names}
    return next((pair for pair in _BARE_PAIRS if pair <= present), set())


def _prompt_names(names: Collection[str]) -> set[str]:
    """Those of the names that mean prompts. "Questions" does only beside "answers", and "B" beside "W"."""
    answers = {match[1] for name in names if (match := _ANSWER.fullmatch(squash(name)))}
    kinds = {name: match[1] for name in names if (match := _PROMPT.fullmatch(squash(name)))}
    paired = {name for name, kind in kinds.items() if answers and (kind != "b" or "w" in answers)}
    return paired | {name for name, kind in kinds.items() if kind == "black"}


def _are_prompts(texts: Sequence[str]) -> bool:
    """Whether most have a blank, or ask a question that offers no choice. A name alone proves nothing."""
    top = texts[:_SAMPLE]
    return sum(bool(BLANK.search(t)) or ("?" in t and " or " not in t) for t in top) > len(top) / 2


def prompt_lists(lists: Mapping[str, Sequence[str]]) -> set[str]:
    """The columns, lists or sections that hold prompts."""
    return {name for name in _prompt_names(lists) if _are_prompts(lists[name])}


def _prompt_marks(column: Column) -> set[str]:
    """If the column could give each row's kind, the values in it that would mark a prompt."""
    values = set(column.cells)
    if _PROMPT_FLAG.fullmatch(squash(column.name)) and not any(map(is_prose, values)):
        marks = {value for value in values if squash(value) not in ("0", "false", "no")}
        return marks if sum(cell in marks for cell in column.cells) > 1 else set()
    is_kind = len(values) <= 4 and any(_ANSWER.fullmatch(squash(value)) for value in values)
    return _prompt_names(values) if is_kind else set()


def could_pair(firsts: Sequence[str], seconds: Sequence[str]) -> bool:
    """Whether two sides are alike, as a card and its category or its score are not."""
    sides = (firsts, seconds)
    varied = all(len(set(filter(is_prose, side))) > len(firsts) / 2 for side in sides)
    shorter, longer = sorted(sum(map(len, side)) for side in sides)
    return varied and longer < 2.5 * shorter


def read_rows(names: Mapping[int, str], rows: Sequence[Row], found: Found) -> list[int]:
    """Takes the cards from the columns that hold them, and returns those columns."""
    columns = {index: Column(name) for index, name in names.items()}
    for row in rows:
        for index, cell in row.cells.items():
            columns.setdefault(index, Column(cell, named=False)).cells.append(cell)
        check_columns(len(columns))
    rows = _without_prompts(columns, rows, found)
    indexes = {columns[index]: index for index in sorted(columns)}
    chosen = [indexes[column] for column in _choose(list(indexes), found)]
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
    kinds = [(index, marks) for index, column in columns.items() if (marks := _prompt_marks(column))]
    for index, marks in kinds[:3]:  # Each costs a pass over the rows.
        kept = [row for row in rows if row.cells.get(index) not in marks]
        marked = [" ".join(row.cells.values()) for row in rows if row.cells.get(index) in marks]
        if kept and _are_prompts(marked) and not _are_prompts([" ".join(r.cells.values()) for r in kept]):
            del columns[index]
            found.prompts += len(marked)
            return kept
    return rows


def _choose(columns: Sequence[Column], found: Found) -> list[Column]:
    """One column, or the options of a pair. Refuses rather than guess between several."""
    tops = {c: c.cells[:_SAMPLE] for c in columns if c.cells and c.role > Role.BOOKKEEPING}
    prose = [c for c, top in tops.items() if sum(map(is_prose, top)) >= len(top) / 2]
    # A name is trusted unless its column is all figures: "card" may number the cards beside "text".
    worded = [c for c in columns if not c.cells or any(map(has_letters, c.cells[:_SAMPLE]))]
    pair = bare_pair([c.name for c in worded if c.named])
    options = [c for c in worded if c.role is Role.OPTION or (c.named and squash(c.name) in pair)]
    cards = [c for c in worded if c.role is Role.CARD]
    rivals = (
        [c for c in columns if c.role is Role.EXPORT]
        or _filled(options + cards)
        or _filled([c for c in worded if c.role is Role.LIKELY])
        or prose
        or [c for c in columns if c.cells and c.role >= Role.CARD]
        or (list(columns) if len(columns) == 1 and columns[0].role > Role.BOOKKEEPING else [])
    )
    if len(rivals) > 1 and not set(rivals) <= set(options) and not _unnamed_pair(rivals):
        raise DeckRefused(Wording.WHICH_COLUMN, names=listed(quoted(c.name) for c in rivals))
    if ignored := listed(quoted(c.name) for c in prose if c not in rivals):
        used = listed(quoted(c.name) for c in rivals)
        found.notes.append(Remark(Wording.COLUMNS_IGNORED, {"used": used, "ignored": ignored}))
    return sorted(rivals, key=_side)


def _unnamed_pair(rivals: Sequence[Column]) -> bool:
    """A first row of only a word or two a cell is more likely a header, whose names are unknown."""
    if len(rivals) != 2 or any(c.named for c in rivals):
        return False
    return any(c.name.count(" ") > 1 for c in rivals) and could_pair(rivals[0].cells, rivals[1].cells)


def _side(column: Column) -> int:
    """Option A comes before option B, however the file orders its keys."""
    name = re.sub(f"{_OPTION}|question|dilemma|scenario|wyr", "", squash(column.name))
    return 0 if name in ("", "a", "1", "one", "first", "left", "this", "either") else 1


def _filled(columns: list[Column]) -> list[Column]:
    """An empty column is no rival, but if it is the only one with a good name, the file has no cards."""
    return [c for c in columns if c.cells] or columns[:1]
