"""What can be wrong with a text or a catalogue. Each check yields its complaints."""

import ast
import gettext
import re
from collections import Counter
from string import Formatter

from telegram.constants import BotCommandLimit, BotDescriptionLimit

from handlers.views.names import MAX_NAME
from handlers.views.reasons import REASONS
from infra.deckfiles.remarks import Wording
from infra.telegram.messages import MAX_ANSWER
from infra.telegram.plain import length
from tests.languages.source import calls_in, keywords_of
from tests.languages.update import form_count

TAG = re.compile(r"<[^<>]*>")
COMMAND = re.compile(r"(?<![^\s>(«“])/\w+")
"""Telegram links a command only if it stands apart, which a script without spaces makes easy to miss."""
ANSWERS_TAPS = ("handlers/updates/", "handlers/views/reasons.py")
FILLED_ELSEWHERE = {f"Reason.{reason.name}": text for reason, text in REASONS.items()} | {
    f"Wording.{wording.name}": wording.value for wording in Wording
}


def gaps(text):
    """Each as it is written: `{size:,}`."""
    return {
        "{" + name + (f"!{conversion}" if conversion else "") + (f":{spec}" if spec else "") + "}"
        for _, name, spec, conversion in Formatter().parse(text)
        if name is not None
    }


def gap_names(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}


def markup(text):
    """Long messages are split between lines, so each line must be HTML on its own."""
    for line in text.split("\n"):
        opened = []
        for tag in TAG.findall(line):
            if opened and tag == opened[-1].replace("<", "</"):
                opened.pop()
            else:
                opened.append(tag)
        if opened:
            yield f"{opened[0]} is not closed, in order, on its line: {text!r}"
        if "<" in TAG.sub("", line):
            yield f"a bare < must be &lt;: {text!r}"


def source_text(use):
    """`plural` fills `{count}` itself."""
    for text in filter(None, (use.text, use.plural)):
        yield from markup(text)
        counted = {"count"} if use.plural else set()
        if use.keywords is not None and gap_names(text) - counted != use.keywords:
            yield f"{use.file}: the keywords {sorted(use.keywords)} do not match {text!r}"


def refusals_raised(code, file):
    """A refusal or a remark is given its values far from its text."""
    for call in calls_in(code):
        if ast.unparse(call.func) not in ("RulesRefusal", "DeckRefused", "Remark") or not call.args:
            continue
        text, keywords = FILLED_ELSEWHERE.get(ast.unparse(call.args[0])), keywords_of(call)
        if values := call.args[1:]:
            keywords = {key.value for key in values[0].keys} if isinstance(values[0], ast.Dict) else None
        if text and keywords is not None and keywords != gap_names(text):
            yield f"{file}: the keywords {sorted(keywords)} do not match {text!r}"


def header(catalogue):
    if not catalogue.metadata.get("X-Language-Name"):
        yield "the header has no X-Language-Name"
    if "utf-8" not in catalogue.metadata.get("Content-Type", "").lower():
        yield "the header's Content-Type must say charset=UTF-8"


def numbers_by_form(rule):
    """Which numbers take each plural form."""
    try:
        form_of = gettext.c2py(re.fullmatch(r"nplurals=\d+; *plural=([^;]+);?", rule)[1])
        numbers = [[] for _ in range(form_count(rule))]
        for number in range(200):
            numbers[form_of(number)].append(number)
    except (TypeError, ValueError, IndexError):
        return None
    return numbers


def coverage(catalogue, uses):
    wanted = dict.fromkeys((use.text, use.plural) for use in uses)
    held = {(entry.msgid, entry.msgid_plural) for entry in catalogue if not entry.obsolete}
    yield from (f"missing: {key[0]!r}" for key in wanted if key not in held)
    for entry in catalogue:
        if entry.obsolete or (entry.msgid, entry.msgid_plural) not in wanted:
            yield f"obsolete: {entry.msgid!r}"
        elif entry.fuzzy:
            yield f"fuzzy: {entry.msgid!r}"
        elif not entry.translated():
            yield f"missing: {entry.msgid!r}"


def translation(entry, forms):
    english = entry.msgid_plural or entry.msgid
    if entry.msgid_plural and sorted(entry.msgstr_plural) != list(range(len(forms))):
        yield f"needs {len(forms)} plural forms: {english!r}"
        return
    for form, text in (entry.msgstr_plural or {0: entry.msgstr}).items():
        # A form that stands for one number, zero aside, may spell it out.
        optional = {"{count}"} if entry.msgid_plural and len({*forms[form]} - {0}) <= 1 else set()
        try:
            if gaps(text) | optional != gaps(english) | optional:
                yield f"placeholders differ: {english!r} and {text!r}"
        except ValueError:
            yield f"a brace is not closed: {text!r}"
        if Counter(TAG.findall(text)) != Counter(TAG.findall(english)):
            yield f"tags differ: {english!r} and {text!r}"
        if set(COMMAND.findall(text)) != set(COMMAND.findall(english)):
            yield f"commands differ, or touch a word: {english!r} and {text!r}"
        yield from markup(text)


def whole_catalogue(catalogue, uses):
    yield from header(catalogue)
    yield from coverage(catalogue, uses)
    if not (forms := numbers_by_form(catalogue.metadata.get("Plural-Forms", ""))):
        yield "the header's Plural-Forms is broken"
        return
    for entry in catalogue.translated_entries():
        yield from translation(entry, forms)


def profile_limits(profile):
    commands = (*profile.group_commands.values(), *profile.private_commands.values())
    for text, limit in (
        (profile.description, BotDescriptionLimit.MAX_DESCRIPTION_LENGTH),
        (profile.short_description, BotDescriptionLimit.MAX_SHORT_DESCRIPTION_LENGTH),
        *((text, BotCommandLimit.MAX_DESCRIPTION) for text in commands),
    ):
        if length(text) > limit:
            yield f"over {limit:d} characters: {text!r}"


def answer_limits(_, uses):
    """Whatever intake says may be the answer to a tap. Each gap is filled with the longest name."""
    for use in uses:
        if use.file.startswith(ANSWERS_TAPS) and not use.plural:
            text = _(use.text, **dict.fromkeys(gap_names(use.text), "x" * MAX_NAME))
            if length(text) > MAX_ANSWER:
                yield f"over {MAX_ANSWER} characters: {text!r}"
