"""Text and Markdown: one card a line."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise

from infra.deckfiles.columns import Role, prompt_lists, role_of
from infra.deckfiles.entries import LONGEST_ENTRY, Found, clip
from infra.deckfiles.remarks import Remark, Wording
from infra.deckfiles.sentences import is_wrapped

_MARKER = re.compile(
    r"^(?:>\s+)*(?:[-*+–—]\s+|[-*+]$|[•◦▪▫●○■□‣⁃·➤►☐\uf0b7]\s*|\(?\d{1,4}[.)]{1,2}(?:\s+|$))?"
    r"(?:\[[ xX]\]\s+)?"
)
# "-5 degrees" and "3 - nil" can open a card, so these count only when most lines have them.
_LOOSE_MARKER = re.compile(
    r"[-*](?=[^\W\d])|#?\d{1,4}(?:\s*[-–—:]\s+|[.)](?=[^\W\d]))|#\d{1,4}[.)]?\s+|\(?[a-zA-Z][.)]\s+"
)
_HEADING = re.compile(r"#{1,6}(?:\s|$)")
_DECORATION = re.compile(r"(?:[-=*_~]\s*){3,}|(?:```|~~~)\w*|<!--.*-->")
_DIVIDER = re.compile(r"\W*+(or|vs|ឬ|question(?=\s*#?\d)|round(?=\s*#?\d))[\W\d]*", re.IGNORECASE)
_UNDERLINE = re.compile(r"={3,}|-{3,}")
_BOLD = re.compile(r"\*\*([^*]+)\*\*")
_LEAD_IN = re.compile(r"//.*|.*:|would you rather\W*", re.IGNORECASE)


def read_plain(raw: Sequence[str], found: Found) -> None:
    lines = [re.sub(r"^\u200b+ *(?=[-*•#\d])", "", clip(line)) for line in raw]
    headings = _markdown_headings(lines)
    filled = [index for index, line in enumerate(lines) if line and index not in headings]
    starts = ((index, raw[index][:200].expandtabs(4)) for index in filled)
    depths = {index: len(start) - len(start.lstrip()) for index, start in starts}
    loose = _loose_markers(lines, filled, 1) or _loose_markers(lines, [i for i in filled if depths[i] > 1], 2)
    texts = {i: lines[i].removeprefix(loose[i]) if i in loose else _MARKER.sub("", lines[i]) for i in filled}
    marked = {index for index in filled if texts[index] != lines[index]}
    headings |= _titles(lines, filled, marked)
    dividers = {index: word[1].lower() for index in filled if (word := _DIVIDER.fullmatch(texts[index]))}
    repeats = Counter(dividers.values())  # One "Or" or "Round 2" may be a card.
    found.doubts += [texts[index] for index in dividers]
    all_bold = sum(bool(_BOLD.fullmatch(text)) for text in texts.values()) > len(texts) / 2
    items: dict[int, str] = {}
    sections = defaultdict(list)
    section, last = "", -1
    for index in sorted({*filled, *headings}):
        text = texts.get(index, lines[index].lstrip("# "))
        text = bold[1] if (bold := _BOLD.fullmatch(text)) and (marked or all_bold) else text
        follows = last in items and lines[index - 1] and index not in marked and index not in headings
        indented = follows and last in marked and depths[index] > depths[last] + 1
        may_lead = index not in marked or depths.get(index + 1, 0) > depths[index] + 1
        leads = (may_lead and _LEAD_IN.fullmatch(text)) or (bold and marked and index not in marked)
        if indented or (follows and is_wrapped(items[last], lines[index : index + 3])):
            items[last] = f"{items[last][: LONGEST_ENTRY + 1]} {text}"
        elif index in headings or leads or repeats[dividers.get(index, "")] > 1:
            found.headings += filter(None, [text])
            section, last = text, -1
        else:
            items[last := index] = text
            sections[section].append(index)
    found.headings += loose.values()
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


def _drop_parents(found: Found, depths: Mapping[int, int], marked: set[int]) -> None:
    """A line with a list indented under it is that list's heading, if the whole file is laid out so."""
    entries = found.entries
    depth = {entry.place: depths[entry.place - 1] for entry in entries}
    parents = {above for above, below in pairwise(depth) if depth[below] > depth[above] + 1}
    margin = min(depth.values(), default=0)
    outer = [entry for entry in entries if depth[entry.place] <= margin + 1]
    inner = [entry for entry in entries if entry.place not in parents]
    above = [entry.text for entry in entries if entry.place in parents]
    regular = entries[:1] == outer[:1] and all(entry.place in parents for entry in outer)
    if regular and len(parents) > 1 and len(entries) > 2 * len(outer):
        found.entries, found.headings, found.headless = inner, found.headings + above, False
    elif parents and marked:  # Without bullets, uneven spaces are just untidy.
        found.offer(Remark(Wording.ALL_BULLETS), Remark(Wording.INNER_BULLETS), inner)
        found.offer(Remark(Wording.ALL_BULLETS), Remark(Wording.OUTER_BULLETS), outer)
    found.doubts += above if marked or regular else []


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
        if above and stands_alone and _UNDERLINE.fullmatch(line) and _MARKER.sub("", above) == above:
            headings.add(index - 1)
        if _HEADING.match(line):
            headings.add(index)
        elif _DECORATION.fullmatch(line):
            lines[index] = ""
    return headings


def _loose_markers(lines: Sequence[str], among: Sequence[int], over: int) -> dict[int, str]:
    """Their markers, if most of these lines have one. "A. " is an initial, unless the letters count up."""
    bare = [index for index in among if _MARKER.sub("", lines[index]) == lines[index]]
    markers = {index: marker[0] for index in bare if (marker := _LOOSE_MARKER.match(lines[index]))}
    initials = {index: marker[0] for index, marker in markers.items() if re.match(r"[A-Z]\.", marker)}
    if not re.match("AB[AC]|AAA", "".join(initials.values())):
        markers = {index: marker for index, marker in markers.items() if index not in initials}
    return markers if len(markers) > max(over, len(among) / 2) else {}


def _titles(lines: Sequence[str], filled: Sequence[int], marked: set[int]) -> set[int]:
    """A first line such as "Cards", and whatever stands apart above an unbroken list."""
    titles = {index for index in filled[:1] if index not in marked and role_of(lines[index]) >= Role.LIKELY}
    if len(marked) > len(filled) / 2:
        first = min(marked)
        if first and not lines[first - 1] and marked.issuperset(index for index in filled if index > first):
            titles.update(index for index in filled if index < first)
    return titles
