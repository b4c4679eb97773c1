"""Text and Markdown: one card a line."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise, takewhile

from infra.deckfiles.columns import Role, prompt_names, role_of
from infra.deckfiles.entries import Found, clip
from infra.deckfiles.remarks import Remark, Wording
from infra.deckfiles.sentences import opens_question, runs_on

_MARKER = re.compile(
    r"(?:>\s+)*(?:[-*+–—]\s+|[-*+]$|[•◦▪▫●○■□‣⁃·➤►☐\uf0b7]\s*|\(?\d{1,4}[.)]{1,2}(?:\s+|$))?(?:\[[ xX]\]\s+)?"
)
# "-5 degrees" and "3 - nil" can open a card, so these count only when most lines have them.
_LOOSE_MARKER = re.compile(
    r"[-*](?=[^\W\d])|#?\d{1,4}(?:\s*[-–—:]\s+|[.)](?=[^\W\d]))|#\d{1,4}[.)]?\s+|\(?[a-zA-Z][.)]\s+"
)
_HEADING = re.compile(r"#{1,6}(?:\s|$)")
_DECORATION = re.compile(r"(?:[-=*_~]\s*){3,}|(?:```|~~~)\w*|<!--.*-->")
_LONE_OR = re.compile(r"\W*(?:or|vs|ឬ)\W*", re.IGNORECASE)
_UNDERLINE = re.compile(r"={3,}|-{3,}")
_BOLD = re.compile(r"\*\*([^*]+)\*\*")
_LEAD_IN = re.compile(r"//.*|.*:|(?:question|round)\s*#?\d+\W*|would you rather\W*", re.IGNORECASE)


def read_plain(raw: Sequence[str]) -> Found:
    lines = [clip(line).lstrip("\u200b ") for line in raw]
    found = Found()
    sections = _blank_out_markdown(lines, found)
    filled = [index for index, line in enumerate(lines) if line]
    loose = sum(bool(_LOOSE_MARKER.match(lines[index])) for index in filled) > max(1, len(filled) / 2)
    depths = {index: _depth(raw[index]) for index in filled}
    texts = {index: _unmarked(lines[index], loose or depths[index] > 1) for index in filled}
    marked = {index for index in filled if texts[index] != lines[index]}
    titles = _titles(lines, filled, marked)
    items: dict[int, str] = {}
    last = -1
    for index in filled:
        text = bold[1] if (bold := _BOLD.fullmatch(texts[index])) else texts[index]
        follows = index not in marked and last in items and lines[index - 1]
        if follows and (
            (last in marked and depths[index] > depths[last] + 1)
            or _ends(items[last], lines[index : index + 3])
        ):
            items[last] = clip(f"{items[last]} {text}")  # A wrapped line.
        elif index in titles or _LEAD_IN.fullmatch(text) or (bold and marked and index not in marked):
            found.headings.append(text)
            sections[index], last = text, -1
        elif not _LONE_OR.fullmatch(text):
            items[last := index] = text
    for index, text in _answers(items, sections, found).items():
        found.add(text, index + 1)
    first = next(iter(items), 0)
    found.headless = first not in marked and all(index > first for index in sections)
    found.titled = found.headless and len(marked) > len(filled) / 2
    _drop_parents(found, depths, marked)
    # Among lines that open with a capital, one that does not may be the end of the line before.
    lower = [e.text for e in found.entries[1:] if e.text[:2].islower() and e.place - 1 not in marked]
    if len(lower) < sum(entry.text[0].isupper() for entry in found.entries):
        found.doubts += lower
    return found


def _depth(line: str) -> int:
    start = line[:200].expandtabs(4)
    return len(start) - len(start.lstrip())


def _ends(text: str, below: Sequence[str]) -> bool:
    """Whether the next lines finish the question that the text began."""
    if opens_question(text) and below[0].lower().partition(" ")[0] == "or":
        return True
    return runs_on(text) and any(
        line.endswith("?") for line in takewhile(lambda line: line and not opens_question(line), below)
    )


def _answers(items: dict[int, str], sections: Mapping[int, str], found: Found) -> dict[int, str]:
    """The items, less those under a heading such as "Black cards"."""
    prompts = prompt_names(name for name in sections.values() if role_of(name) >= Role.LIKELY)
    section, kept = "", {}
    for index in sorted({*items, *sections}):
        section = sections.get(index, section)
        if index in items and (section not in prompts or opens_question(items[index])):
            kept[index] = items[index]
    found.prompts += len(items) - len(kept)
    return kept


def _drop_parents(found: Found, depths: Mapping[int, int], marked: set[int]) -> None:
    """A line with a list indented under it is that list's heading, unless the list is remarks on a card."""
    entries = found.entries
    depth = {entry: depths[entry.place - 1] for entry in entries}
    parents = {above for above, below in pairwise(entries) if depth[below] > depth[above] + 1}
    margin = min(depth.values(), default=0)
    outer = [entry for entry in entries if depth[entry] <= margin + 1]
    in_doubt = not parents.issuperset(outer) or len(entries) <= 2 * len(outer)
    if not parents or (in_doubt and not marked):  # Without bullets, uneven spaces are just untidy.
        return
    if in_doubt:
        found.offer(Remark(Wording.INNER_BULLETS), Remark(Wording.OUTER_BULLETS), outer)
        found.offer(Remark(Wording.INNER_BULLETS), Remark(Wording.ALL_BULLETS), entries)
    found.headings += [entry.text for entry in entries if entry in parents]
    found.entries = [entry for entry in entries if entry not in parents]
    found.headless = found.titled = False


def _blank_out_markdown(lines: list[str], found: Found) -> dict[int, str]:
    """Returns the headings, by line."""
    sections = {}
    if lines[0] == "---" and "---" in lines[1:20]:
        end = lines.index("---", 1)
        if all(re.match(r"[\w-]+:", line) for line in lines[1:end]):
            lines[:end] = [""] * end  # Front matter.
    for index, line in enumerate(lines):
        above = lines[index - 1] if index else ""
        stands_alone = index < 2 or not lines[index - 2]
        if above and stands_alone and _UNDERLINE.fullmatch(line) and _unmarked(above, False) == above:
            found.headings.append(above)
            sections[index - 1], lines[index - 1] = above, ""
        if _HEADING.match(line):
            sections[index], lines[index] = line, ""
        elif _DECORATION.fullmatch(line):
            lines[index] = ""
    return sections


def _unmarked(line: str, loose: bool) -> str:
    text = _MARKER.sub("", line, count=1)
    marker = _LOOSE_MARKER.match(line) if loose and text == line else None
    return line[marker.end() :] if marker else text


def _titles(lines: Sequence[str], filled: Sequence[int], marked: set[int]) -> set[int]:
    """A first line such as "Cards", and whatever stands apart above an unbroken list."""
    titles = {index for index in filled[:1] if role_of(lines[index]) >= Role.LIKELY}
    if len(marked) > len(filled) / 2:
        first = min(marked)
        if first and not lines[first - 1] and marked.issuperset(index for index in filled if index > first):
            titles.update(index for index in filled if index < first)
    return titles
