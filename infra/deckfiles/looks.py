"""Whether what was read looks like cards, and not like code, damaged text, prompts or a title."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median

from infra.deckfiles.entries import LONGEST_ENTRY, Found
from infra.deckfiles.remarks import DeckRefused, Remark, Wording, quoted

_SAMPLE = 1000
_CODE_FILE = re.compile(
    r"\.([cm]?[jt]sx?|py|rb|php|java|kt|swift|dart|go|rs|cs|c|cpp|h|lua|sql|sh|toml|ini)$"
)
_OPENS_LIST = re.compile(r"[\w\s$@.:<>\[\]&,]+=[\w\s.:<>\[\]&!%@]*[\[{(]|\w+ <- \w+\(.*")
_CODE = re.compile(
    r"""[\[\](){},;\s]+$ | .*[\[{]$                                 # Brackets alone, or left open.
    | [\[({]?\s*["'`].*["'`][\s\])}]*[,;]$ | [\[({].*["'].*[\])}][,;]$  # An item of a list.
    | [^"']*[\[{]["'][^"']*["'],\s*["'] | \(\d*,?\s*["'].*\)$ | \w+:\s*["'\[].*,$
    | (?:[a-z]+\s)*[$@]?[\w.\[\]-]+\s*(?::?=|<-)\s*["'`\[{(\w]     # An assignment.
    | [\w.$>:-]+\(.*\)[;,]?$                                       # A call.
    | (?:import|package|using|export|return)\s.*;$ | \#include | \#! | <\?php | INSERT\sINTO""",
    re.VERBOSE,
)
_YAML_KEY = re.compile(r"(?:- )?[a-z_][\w-]*:(?: |$)")
_YAML_VALUE = re.compile(r"""- (["']).*\1$|(?:- )?[a-z_][\w-]+: \S""")
# A letter that a save replaced, or UTF-8 that was once read as Windows-1252.
_DAMAGE = re.compile(r"[^\W\d_]\?+[a-z](?!\w*=)|(?<!\S)\?+[^\W\d_]|\ufffd|â€|Ã[\xa0-\xbf]|ðŸ|áž|Ð[°-¿]")
_ALL_LOST = re.compile(r"(?=(?:[^?]*+\?){5})[\W\d]*+$|(?:.*?(?<!\?)\?{2,}+){3}")
_BLANK = re.compile(r"(?<![^\s\"“#])_{1,2}(?![\w^)])|_{3,}|\[blank\]|\{(?:blank)?\}", re.IGNORECASE)
# A question, a link, a pair, a quoted string, or what is left of HTML or an escape.
_NO_CARD = re.compile(
    r"""[?？؟]$|^¿|https?://|\||^(["'])[^"]*\1$|</\w+>|<[biu]>|&(?:amp|quot|reg)\b|\\u[\da-fA-F]{4}"""
)
_TITLE_WORD = re.compile(
    r"(?i)\b(?:cards?|decks?|list|questions|dilemmas|poisons?|pack|edition|ideas|game|rather|\d{4})\b|កាត"
    r"|^(?:our|things) "
)


def refuse_code(lines: Sequence[str], name: str) -> None:
    """The cards in a program or a YAML file are among keys and punctuation, which would become cards too."""
    top = [text for line in lines[:_SAMPLE] if (text := line.strip()[:LONGEST_ENTRY]) not in ("", "---")]
    code = [line for line in top if _CODE.match(line)]
    keys = sum(bool(_YAML_KEY.match(line)) for line in top)
    items = sum(line.startswith(("- ", "#")) and not _YAML_KEY.match(line) for line in top)
    values = sum(bool(_YAML_VALUE.match(line)) for line in top)
    front_matter = lines[0] == "---" and "---" in lines[1:20]
    shaped = keys and values and keys + items > 0.8 * len(top) and not front_matter
    if shaped or (name.endswith((".yaml", ".yml")) and (keys or values or items)):
        raise DeckRefused(Wording.WRONG_KIND, kind="YAML")
    if code and (_CODE_FILE.search(name) or len(code) > len(top) / 2 or any(map(_OPENS_LIST.fullmatch, top))):
        raise DeckRefused(Wording.SOURCE_CODE, excerpt=quoted(code[0]))


def refuse_damaged(found: Found) -> None:
    texts = [entry.text for entry in found.entries]
    lost = [text for text in texts if _ALL_LOST.match(text)]
    damaged = [text for text in texts for _ in _DAMAGE.finditer(text)]
    if lost or len(damaged) >= max(2, len(texts) / 50):
        raise DeckRefused(Wording.LOST_LETTERS, excerpt=quoted((lost + damaged)[0]))


def drop_prompts(found: Found) -> None:
    """One blank among many cards may be a joke. Several are another game's prompts."""
    cards = [entry for entry in found.entries if entry.whole or not _BLANK.search(entry.text)]
    count = len(found.entries) - len(cards)
    if count >= max(2, len(found.entries) / 20):
        kept = [
            replace(entry, whole=entry.whole or bool(_BLANK.search(entry.text))) for entry in found.entries
        ]
        found.offer(Remark(Wording.DROP_PROMPTS), Remark(Wording.KEEP_PROMPTS), kept)
        found.entries, found.prompts = cards, found.prompts + count


def point_out_title(found: Found) -> None:
    """A first line that may be a title stays a card, since nothing in the file says that it is not one."""
    entries = found.entries
    if found.headless and len(entries) > 1 and (found.titled or _unlike_the_rest(found)):
        found.titled = True
        rest = [entry for entry in entries if entry.place != entries[0].place]
        found.offer(Remark(Wording.KEEP_FIRST), Remark(Wording.DROP_FIRST), rest)


def _unlike_the_rest(found: Found) -> bool:
    first, *rest = (entry.text for entry in found.entries[:_SAMPLE])
    gaps = [n for n, (a, b) in enumerate(pairwise(found.entries), 1) if b.place > a.place + 1]
    apart = len(gaps) == 1 and gaps[0] <= 3 and len(rest) > gaps[0] + 1
    styled = any(
        style(first) and sum(map(style, rest)) < len(rest) / 4 for style in (str.isupper, str.istitle)
    )
    named = _TITLE_WORD.search(first) and not re.search(r"\s(?:an?|your|or)\s", first)
    short = len(first) < min(25, 0.6 * median(map(len, rest)))
    return apart or (first.count(" ") < 6 and bool(named or short or (styled and " " in first)))


def doubtful(card: str) -> bool:
    return bool(_CODE.match(card) or any(sign.search(card) for sign in (_NO_CARD, _DAMAGE, _BLANK)))
