"""Whether what was read looks like cards, and not like code, damaged text, prompts or a title."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median

from infra.deckfiles.columns import BLANK
from infra.deckfiles.entries import LONGEST_ENTRY, Entry, Found
from infra.deckfiles.remarks import DeckRefused, Remark, Wording, quoted

_SAMPLE = 1000
_CODE_FILE = re.compile(
    r"\.([cm]?[jt]sx?|py|rb|php|java|kt|swift|dart|go|rs|cs|c|cpp|h|lua|sql|sh|toml|ini)$"
)
_OPENS_LIST = re.compile(r"[\w\s$@.:<>\[\]&,]+=[\w\s.:<>\[\]&!%@]*[\[{(]|\w+ <- \w+\(.*")
_CLOSES_LIST = re.compile(r"""[\])}]|["'].*["'][\])}]+;?$""")
_CODE = re.compile(
    r"""[\[\](){},;\s]+$ | .*[\[{]$                                 # Brackets alone, or left open.
    | [\[({]?\s*["'`].*["'`][\s\])}]*[,;]$ | [\[({].*["'].*[\])}][,;]$  # An item of a list.
    | [^"']*[\[{]["'][^"']*["'],\s*["'] | \(\d*,?\s*["'].*\)$ | \w+:\s*["'\[].*,$
    | (?:[a-z]+\s)*[$@]?[\w.\[\]-]+\s*(?::?=|<-)\s*["'`\[{(\w]     # An assignment.
    | [\w.$>:-]+\(.*\)[;,]?$                                       # A call.
    | (?:import|package|using|export|return)\s.*;$ | \#include | \#! | <\?php | INSERT\sINTO""",
    re.VERBOSE,
)
_YAML_KEY = re.compile(r"(?:- )?(?!wyr:)([a-z_][\w-]*):(?: |$)")
# Without one of these or a repeated key, YAML is a list with headings, and can be read as one.
_YAML_VALUE = re.compile(r"""- (["']).*\1$|- [\[{].*[\]}]$|- [|>]-?$|[a-z_][\w-]+: \S|(?:tags|authors):$""")
# A letter that a save replaced, or UTF-8 that was once read as Windows-1252.
_DAMAGE = re.compile(
    r"[^\W\d_]\?+[a-z](?!\w*=)|(?<!\S)\?+[^\W\d_]|\ufffd|â€|Ã[\xa0-\xbf]|ðŸ|áž.?á[žŸ]|Ð[°-¿]"
)
_LOST_WORDS = re.compile(r"(?=(?:[^?]*+\?){5})[\W\d]*+$|(?:.*?(?<![\w?])\?{2,}+){3}")
# A question, a heading, a link, a pair, a quoted string, or what is left of HTML or an escape.
_NO_CARD = re.compile(
    r"""[?？؟:]$|^¿|^\*\*|https?://|\||^(["'])[^"]*\1$|</\w+>|<[biu]>|&(?:amp|quot|reg)\b|\\u[\da-fA-F]{4}"""
)
_CARD_WORD = re.compile(r"\s(?:an?|your|or|only|every)\s")
_TITLE_WORD = re.compile(
    r"(?i)\b(?:cards?|decks?|list|questions|dilemmas|poisons?|pack|edition|ideas|game|rather|\d{4})\b|កាត"
    r"|^(?:our|things) "
)


def refuse_code(lines: Sequence[str], name: str) -> None:
    """The cards in a program or a YAML file are among keys and punctuation, which would become cards too."""
    top = [text for line in lines[:_SAMPLE] if (text := line.strip()[:LONGEST_ENTRY]) not in ("", "---")]
    code = [line for line in top if _CODE.match(line)]
    keys = [key[1] for key in map(_YAML_KEY.match, top) if key]
    items = sum(line.startswith(("- ", "#")) and not _YAML_KEY.match(line) for line in top)
    values = any(map(_YAML_VALUE.match, top)) or any(len(key) > 1 and keys.count(key) > 1 for key in keys)
    # A few bullets such as "- food: only beige" are cards, where no key stands outside the list.
    keyed = len(keys) > items or any(_YAML_KEY.match(line) and line[0] != "-" for line in top)
    front_matter = lines[0] == "---" and "---" in lines[1:20]
    shaped = keyed and values and len(keys) + items > 0.8 * len(top) and not front_matter
    if shaped or (name.endswith((".yaml", ".yml")) and (values or re.search(": | #", "\n".join(top)))):
        raise DeckRefused(Wording.WRONG_KIND, kind="YAML")
    has_list = any(map(_OPENS_LIST.fullmatch, top)) and any(map(_CLOSES_LIST.match, top))
    if code and (_CODE_FILE.search(name) or len(code) > len(top) / 2 or has_list):
        raise DeckRefused(Wording.SOURCE_CODE, excerpt=quoted(code[0]))


def refuse_damaged(texts: Sequence[str], found: Found) -> None:
    """An odd card or two is no proof, short of a whole sentence of question marks. A warning quotes them."""
    lost = [text for text in texts if _LOST_WORDS.match(text)]
    damaged = list(dict.fromkeys([*lost, *filter(_DAMAGE.search, texts)]))
    common = len(damaged) >= max(3, len(texts) / 50) or len(damaged) == len(texts) > 1
    if common or any(text.count("?") >= 10 or len(lost) >= len(texts) / 2 for text in lost):
        raise DeckRefused(Wording.LOST_LETTERS, excerpt=quoted(damaged[0]))
    found.doubts += damaged


def drop_prompts(found: Found) -> None:
    """One blank among many cards may be a joke. Several are another game's prompts."""
    blanks = set(filter(BLANK.search, {entry.text for entry in found.entries if not entry.whole}))
    cards = [entry for entry in found.entries if entry.text not in blanks]
    count = len(found.entries) - len(cards)
    if count >= max(2, len(found.entries) / 20):
        kept = [replace(entry, whole=True) if entry.text in blanks else entry for entry in found.entries]
        found.offer(Remark(Wording.DROP_PROMPTS), Remark(Wording.KEEP_PROMPTS), kept)
        found.entries, found.prompts = cards, found.prompts + count


def possible_title(found: Found) -> Entry | None:
    """The first entry, if nothing stands above it and it is set apart or worded unlike a card."""
    if not found.headless or len(found.entries) < 2:
        return None
    top = found.entries[:_SAMPLE]
    first, *rest = (entry.text for entry in top)
    gaps = [n for n, (a, b) in enumerate(pairwise(top), 1) if b.place > a.place + 1]
    apart = len(gaps) == 1 and gaps[0] <= 3 and len(rest) > gaps[0] + 1
    brief = first.count(" ") < 6 and not _CARD_WORD.search(first)
    short = len(first) < min(25, median(map(len, rest)))
    capitals = [text.isupper() or text.istitle() for text in (first, rest[0])]
    unlike = short or capitals == [True, False] or _TITLE_WORD.search(first)
    return top[0] if apart or first in found.doubts or (brief and unlike) else None


def doubtful(cards: Sequence[str], found: Found) -> list[str]:
    """The cards that a warning should quote."""
    doubted = set(found.doubts)
    signs = () if found.exact else (_CODE.match, _NO_CARD.search, _DAMAGE.search, BLANK.search)
    return [card for card in cards if card in doubted or any(sign(card) for sign in signs)]
