"""Two cards from one entry: "Would you rather X or Y?", "X | Y", "A: X or B: Y"."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from infra.deckfiles.columns import could_pair
from infra.deckfiles.entries import LONGEST_ENTRY, Entry, Found, check_values
from infra.deckfiles.limits import MAX_CARDS, MAX_ENTRIES
from infra.deckfiles.remarks import Remark, Wording, examples, quoted

NEARLY_ALL = 0.8

# These two hold each language that the bot speaks. Khmer may have a zero-width space between words.
_QUESTION = re.compile(
    r"(?:\b(?:would\s+you\s+(?:rather|prefer(?:\s+to)?)|do\s+you\s+prefer|wyr)\b(?:\s+do(?=[:,]))?"
    r"|(?:តើ\W?(?:អ្នក\W?)?(?:សុខ\W?ចិត្ត|ចង់|(?:ជ្រើស\W?)?រើស(?:យក)?)|អ្នក\W?សុខ\W?ចិត្ត))[\s\u200b:៖,.…*]*",
    re.IGNORECASE,
)
_OR = re.compile(
    r"(?:(?<=[\s…])|(?<=\.\.\.))(?:or|\*\*or\*\*|-or-)(?:[,:]?\s+|…\s*|\.\.\.\s*)"
    r"|ឬ(?!ស្សី|\W?ទេ\W*$)(?:\W?(?:មួយ)?ក៏)?(?:\W?(?:សុខ\W?ចិត្ត|ចង់))?",  # Not "bamboo", nor "or not?".
    re.IGNORECASE,
)
# "A:", "(b)", "Option one -", but not the "1:" of a time.
_LABEL = r"[(\[]?\b(?:(?:option|choice|side)\s*(?:{0}|{1})|{0})(?:\s?[:)\]]\s*|\.\s+|\s[-–—]\s+)(?<!\d:)"
_LABEL_A = re.compile(rf"(?<!\S)(?:{_LABEL.format('a|1|x|red|left|this', 'one')}|🅰\ufe0f?\s*)", re.IGNORECASE)
_LABEL_B = re.compile(
    rf"(?<!\S)(?:{_LABEL.format('b|2|y|blue|right|that', 'two')}|🅱\ufe0f?\s*)", re.IGNORECASE
)
_BEFORE_B = re.compile(rf"\s(?:(?:or|vs\.?|[|/])\s+)?{_LABEL_B.pattern}", re.IGNORECASE)
_OPENER = re.compile(rf"{_LABEL_A.pattern}|{_LABEL_B.pattern}|{_QUESTION.pattern}|or\s", re.IGNORECASE)
# Where there are several "or"s, one may stand out as the hinge.
_CLEAREST = (r"(?i)\sor\s+(?=would\s+you\s+rather\b)", r"\sOR\s", r"[,?]\s+[oO]r\s", r"\sឬ(?:ក៏)?")
_SEPARATOR = re.compile(r"\s?\|+\s?|\s(?:vs\.?|versus|//?|~|::|<-?>|[-=]>|[→↔🆚])\s|;(?=\S)", re.IGNORECASE)
# A hinge is where an entry splits. One that nearly every entry has once makes a list of pairs.
_HINGES = (_BEFORE_B, _SEPARATOR, _OR)
# These are as likely inside one card, or are "or" in a language whose grammar the bot does not know.
_UNSURE_HINGES = (
    re.compile(r"\s(?:o|ou|oder|oppure|eller|czy|или|atau|hoặc|veya|أم)\s|还是|還是|หรือ"),
    re.compile(r";\s|\s(?:--?|[–—])\s|/|,(?=[^\s\d])"),
)
_OTHER_QUESTION = re.compile(
    r"(?:(?:would|do|are)\s+you|would|if|what|which|who|how|is)\s.*\?", re.IGNORECASE
)
_AFTERWORD = re.compile(r"\?(?:[^\w\"”]*|\s[^?\"”]*)$")
_NOUN_OPENER = (
    r"(?:an?|the|your|no|some|more|less|every|one|two|three|four|five|six|seven|eight|nine|ten|\$?\d\S*)\s"
)
_PREPOSITION = r"(?:in|on|at|to|by|for|from|with|without)\s"
_VERB = re.compile(
    r"(?:(?:always|never|only|\w+ly|(?:have|be able) to)\s)*\S+\s"
    r"(?:(?:up|of|like|in|on|to)\s)?",
    re.IGNORECASE,
)


def split_sentences(found: Found) -> None:
    """Splits the entries that hold two cards, and offers another reading where that is in doubt."""
    loose = [entry.text for entry in found.entries[found.titled :] if not entry.whole]
    sample = loose[:: len(loose) // MAX_CARDS + 1]
    unasked = [text for text in sample if not (_asked(text) or _labelled(text))]
    hinge, sure = _shared_hinge(unasked, len(sample))
    split, whole = Remark(Wording.SPLIT_AT, {"mark": _mark(hinge or _OR, sample)}), Remark(Wording.KEEP_WHOLE)
    if hinge and not sure:
        found.offer(whole, split, _split_blindly(found.entries, hinge, unasked))
        found.doubts += filter(hinge.search, loose)
    elif len(unasked) > len(sample) / 2 and (hinge or any(map(_lead_in, sample))):
        found.offer(split, whole, [replace(entry, whole=True) for entry in found.entries])
    _split(found, hinge if sure else None)
    # Options may also come one to a line or cell, each with its label.
    if sum(bool(_OPENER.match(entry.text)) for entry in found.entries) >= max(2, len(found.entries) / 2):
        found.entries = [replace(entry, text=text) for entry in found.entries if (text := _bare(entry.text))]


def runs_on(text: str) -> bool:
    """Whether it is a question that has begun and not ended."""
    question = _QUESTION.search(text)
    return bool(question and text[question.end() :] and "?" not in text)


def opens_question(text: str) -> bool:
    return bool(_QUESTION.search(text))


def _shared_hinge(unasked: Sequence[str], total: int) -> tuple[re.Pattern[str] | None, bool]:
    """The hinge that most entries have once, and whether splitting there is the likelier reading."""
    unsure = None
    for hinge in (*_HINGES, *_UNSURE_HINGES):
        pairs = [parts for text in unasked if len(parts := hinge.split(text)) == 2]
        count = len(pairs) + (total - len(unasked) if hinge in (_OR, _BEFORE_B) else 0)
        nearly_all = bool(pairs) and count >= max(2, NEARLY_ALL * total)
        if (
            nearly_all
            and hinge in _HINGES
            and (hinge is not _SEPARATOR or could_pair(*zip(*pairs, strict=True)))
        ):
            return hinge, True
        if nearly_all or (hinge in _HINGES and len(pairs) > max(1, total / 2)):
            unsure = unsure or hinge
    return unsure, False


def _mark(hinge: re.Pattern[str], texts: Sequence[str]) -> str:
    return quoted(next((match[0] for text in texts if (match := hinge.search(text))), "or"))


def _split(found: Found, hinge: re.Pattern[str] | None) -> None:
    cards: list[Entry] = []
    pairs, questions, unsplit, singles = [], [], [], []
    for entry in found.entries:
        text = entry.text
        start = None if entry.whole else _asked(text) or _labelled(text)
        rest = text[start.end() :] if start else text
        if entry.whole or len(text) > LONGEST_ENTRY or not (start or (hinge and hinge.search(text))):
            cards.append(entry)
            singles += [] if entry.whole else [text]
        elif (halves := _halves(rest, text, hinge)) and (start or not _OTHER_QUESTION.fullmatch(text)):
            if start and start.re is _QUESTION:
                questions.append((halves[0], halves[1]))
                halves[1] = _with_verb(*halves)
            found.headings += filter(None, [_lead_in(text)])
            cards += [Entry(half, entry.place, whole=True) for half in halves]
            pairs.append(text)
            check_values(len(cards), MAX_ENTRIES)
        else:
            unsplit.append(rest or text)
    found.entries = cards
    if pairs:
        found.notes.append(Remark(Wording.SPLIT, {"count": len(pairs), "mark": _mark(hinge or _OR, pairs)}))
    found.notes += examples(Wording.HALF_CARDS, _half_cards(questions)) + examples(Wording.UNSPLIT, unsplit)
    # Among pairs, a line by itself may be a heading, or the end of the line before.
    found.doubts += singles[found.titled :] if len(pairs) > len(singles) else []


def _asked(text: str) -> re.Match[str] | None:
    """Where "Would you rather" opens the entry or follows a lead-in. A card may also just quote it."""
    question = _QUESTION.search(text) if len(text) <= LONGEST_ENTRY else None
    if not question or not question.start():
        return question
    lead = text[: question.start()].rstrip()
    quotes_it = len(lead) > 1 and lead.endswith(tuple("\"“'‘«"))
    asks = "?" in text or not lead[-1].isalnum()
    return question if asks and not quotes_it and _OR.search(text, question.end()) else None


def _labelled(text: str) -> re.Match[str] | None:
    first = _LABEL_A.search(text)
    return first if first and _BEFORE_B.search(text, first.end()) else None


def _lead_in(text: str) -> str:
    start = _asked(text) or _labelled(text)
    lead = text[: start.start()] if start else ""
    return lead if any(map(str.isalpha, lead)) else ""


def _halves(rest: str, text: str, shared: re.Pattern[str] | None) -> list[str] | None:
    """What follows the question or the first label, split at the first hinge that it has just once."""
    if text.startswith(('"', "“")) and rest != text:
        rest = rest.rstrip('"”')
    own = _BEFORE_B if _labelled(text) else shared or _OR
    for hinge in (own, _OR, *_CLEAREST, _SEPARATOR):
        if len(parts := re.split(hinge, rest)) == 2:
            halves = [_bare(parts[0]), _bare(_AFTERWORD.sub("", parts[1]))]
            return halves if all(halves) else None
    return None


def _bare(half: str) -> str:
    half = half.strip(" \u200b")
    opener = _OPENER.match(half)
    return half[opener.end() if opener else 0 :].removesuffix("...").rstrip("?？,;…។ \u200b").strip()


def _with_verb(first: str, second: str) -> str:
    """In "grow antlers or a tail" the second card is "grow a tail". A harder case is left as it is."""
    verb, word = _VERB.match(first), second.split()[0]
    if not verb or re.match(rf"{_NOUN_OPENER}|{_PREPOSITION}|every\w|there ", first, re.IGNORECASE):
        return second
    if re.match(_PREPOSITION, second):
        stem = re.match(rf"\S+\s(?={_PREPOSITION})|(?:\S+\s){{2,4}}?(?={word}\s)", first)
        return stem[0] + second if stem else second
    thing = first[verb.end() :]
    plain = thing.startswith(f"{word} ") or not re.search(rf"\s(?:{_NOUN_OPENER}|{_PREPOSITION})", thing)
    return verb[0] + second if plain and re.match(_NOUN_OPENER, second, re.IGNORECASE) else second


def _half_cards(questions: Sequence[tuple[str, str]]) -> list[str]:
    """The second halves that show no verb of their own. The first halves tell which words are verbs."""
    verbs = {first.split()[0].lower() for first, _ in questions} | {"be", "have", "always", "never"}
    doubtful = []
    for first, second in questions:
        word, _, rest = second.lower().partition(" ")
        has_verb = word in verbs or re.match(_NOUN_OPENER, rest)
        leans = second.count(" ") < first.count(" ") or first.lower().startswith(("be ", "have ", "eat "))
        if re.match(f"{_NOUN_OPENER}|{_PREPOSITION}", second, re.IGNORECASE) or (
            leans and not has_verb and word.isascii()
        ):
            doubtful.append(_with_verb(first, second))
    return doubtful


def _split_blindly(entries: Sequence[Entry], hinge: re.Pattern[str], sample: Sequence[str]) -> list[Entry]:
    """The words that nearly every question opens with are taken for its "Would you rather"."""
    questions = [text.split(" ") for text in sample if text.endswith("?")]
    openings = Counter(" ".join(words[:count]) + " " for words in questions for count in (1, 2, 3))
    shared = [words for words, count in openings.items() if count >= NEARLY_ALL * len(sample)]
    opening = max(shared, key=len, default="")
    cards = []
    for entry in entries:
        parts = hinge.split(entry.text.removeprefix(opening))
        halves = [] if entry.whole or len(parts) != 2 else list(filter(None, map(_bare, parts)))
        cards += [Entry(half, entry.place, whole=True) for half in halves] or [entry]
    return cards
