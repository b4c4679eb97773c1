"""Text and Markdown: one card a line."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise

from infra.deckfiles.columns import Role, prompt_lists, role_of
from infra.deckfiles.entries import LONGEST_ENTRY, Found, clip
from infra.deckfiles.remarks import Remark, Wording
from infra.deckfiles.sentences import is_wrapped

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


def read_plain(raw: Sequence[str], found: Found) -> None:
    lines = [clip(line).lstrip("\u200b ") for line in raw]
    headings = _markdown_headings(lines)
    filled = [index for index, line in enumerate(lines) if line and index not in headings]
    loose = sum(bool(_LOOSE_MARKER.match(lines[index])) for index in filled) > max(1, len(filled) / 2)
    depths = {index: _depth(raw[index]) for index in filled}
    texts = {index: _unmarked(lines[index], loose or depths[index] > 1) for index in filled}
    marked = {index for index in filled if texts[index] != lines[index]}
    headings |= _titles(lines, filled, marked)
    items: dict[int, str] = {}
    sections = defaultdict(list)
    section, last = "", -1
    for index in sorted({*filled, *headings}):
        text = texts.get(index, lines[index].lstrip("# "))
        text = bold[1] if (bold := _BOLD.fullmatch(text)) else text
        follows = last in items and lines[index - 1] and index not in marked and index not in headings
        indented = follows and last in marked and depths[index] > depths[last] + 1
        if indented or (follows and is_wrapped(items[last], lines[index : index + 3])):
            items[last] = f"{items[last][: LONGEST_ENTRY + 1]} {text}"
        elif index in headings or _LEAD_IN.fullmatch(text) or (bold and marked and index not in marked):
            found.headings += filter(None, [text])
            section, last = text, -1
        elif not _LONE_OR.fullmatch(text):
            items[last := index] = text
            sections[section].append(index)
    names = prompt_lists({name: [items[index] for index in indexes] for name, indexes in sections.items()})
    prompts = {index for name in names for index in sections[name]}
    found.prompts = len(prompts)
    for index in sorted(items.keys() - prompts):
        found.add(items[index], index + 1)
    found.headless = "" in sections and sections[""][0] not in marked
    _drop_parents(found, depths, marked)
    # A line that is unlike most may be a heading, a remark, or the end of the line before.
    unmarked = [entry.text for entry in found.entries if entry.place - 1 not in marked]
    for odd in (unmarked, [t for t in unmarked if t.isupper()], [t for t in unmarked if t[:2].islower()]):
        found.doubts += odd if len(odd) < len(found.entries) / 2 else []


def _depth(line: str) -> int:
    start = line[:200].expandtabs(4)
    return len(start) - len(start.lstrip())


def _drop_parents(found: Found, depths: Mapping[int, int], marked: set[int]) -> None:
    """A line with a list indented under it is that list's heading, unless the list is remarks on a card."""
    entries = found.entries
    depth = {entry.place: depths[entry.place - 1] for entry in entries}
    parents = {above for above, below in pairwise(depth) if depth[below] > depth[above] + 1}
    margin = min(depth.values(), default=0)
    outer = [entry for entry in entries if depth[entry.place] <= margin + 1]
    in_doubt = any(entry.place not in parents for entry in outer) or len(entries) <= 2 * len(outer)
    if not parents or (in_doubt and not marked):  # Without bullets, uneven spaces are just untidy.
        return
    if in_doubt:
        found.offer(Remark(Wording.INNER_BULLETS), Remark(Wording.OUTER_BULLETS), outer)
        found.offer(Remark(Wording.INNER_BULLETS), Remark(Wording.ALL_BULLETS), entries)
    found.headings += [entry.text for entry in entries if entry.place in parents]
    found.entries = [entry for entry in entries if entry.place not in parents]
    found.headless = False


def _markdown_headings(lines: list[str]) -> set[int]:
    """Also blanks out front matter, rules and fences."""
    headings = set()
    if lines[0] == "---" and "---" in lines[1:20]:
        end = lines.index("---", 1)
        if all(re.match(r"[\w-]+:", line) for line in lines[1:end]):
            lines[:end] = [""] * end
    for index, line in enumerate(lines):
        above = lines[index - 1] if index else ""
        stands_alone = index < 2 or not lines[index - 2] or index - 2 in headings
        if above and stands_alone and _UNDERLINE.fullmatch(line) and _unmarked(above, False) == above:
            headings.add(index - 1)
        if _HEADING.match(line):
            headings.add(index)
        elif _DECORATION.fullmatch(line):
            lines[index] = ""
    return headings


def _unmarked(line: str, loose: bool) -> str:
    text = _MARKER.sub("", line, count=1)
    marker = _LOOSE_MARKER.match(line) if loose and text == line else None
    return line[marker.end() :] if marker else text


def _titles(lines: Sequence[str], filled: Sequence[int], marked: set[int]) -> set[int]:
    """A first line such as "Cards", and whatever stands apart above an unbroken list."""
    titles = {index for index in filled[:1] if index not in marked and role_of(lines[index]) >= Role.LIKELY}
    if len(marked) > len(filled) / 2:
        first = min(marked)
        if first and not lines[first - 1] and marked.issuperset(index for index in filled if index > first):
            titles.update(index for index in filled if index < first)
    return titles
