"""Fuzzing. For a long run with fresh examples: FUZZ_EXAMPLES=20000 pytest tests/faults/test_bad_input.py"""

import copy
import os
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from handlers.updates import routes
from handlers.updates.actions import turns
from handlers.updates.deferring import TAKE_UP
from tests.faults.stage import MOMENTS, Stage

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 0))
fuzz = settings(
    max_examples=EXAMPLES or 50,
    derandomize=not EXAMPLES,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
one = st.sampled_from

VERBS = sorted([*routes.BUTTONS, *turns.BUTTONS, TAKE_UP])
COMMANDS = sorted(f"/{name}" for name in routes.COMMANDS)
NUMBERS = [0, 1, -1, 2, 5, 6, 13, 31, 99, 2**31, -(2**31), 2**53 - 1, 1 - 2**53, 2**53, 2**64, 10**30]
WORDS = [
    *("", "top0", "top1", "A", "B2", "a", "h", "v", "yes", "none", "en", "km", "lobby", "group", "target"),
    *("pace", "fast", "rule", "no-rule", "deck", "no-deck", "classic", "custom", "party", "drink-up", "done"),
    *("language", "family", "no-language", "strict", "show", "add", "replace", "cancel", "join", "menu", "-"),
]
ODD_TEXTS = [
    *("\ud800", "a\udfffb", "\x00", "<b>", "</code>&amp", "\u202e", "\u3164", "²", "٣", "{name}", "%s", "📥"),
    *("😀" * 3000, "x" * 5000, "9" * 5000, "<" * 4096, "\n", "/endgame", "ß" * 120, "e" + "\u0301" * 300),
]
texts = one(ODD_TEXTS) | one(WORDS) | one(NUMBERS).map(str) | st.text(st.characters(), max_size=12)
junk = texts | one([*NUMBERS, None, True, False, 1.5, float("nan"), [], {}, [[]], {"id": 1}]).map(
    copy.deepcopy
)


@pytest.fixture(scope="module")
def stage():
    with Stage() as stage:
        yield stage


@st.composite
def button_data(draw, stage):
    """A real button of any screen with some fields forged, or a verb with a made-up argument."""
    group = stage.stored(stage.chat)
    known = [person.id for person in stage.players] + [*group.staged_imports, 700_000_012]
    argument = st.lists(one(WORDS) | one(NUMBERS + known).map(str), min_size=1, max_size=3).map(".".join)
    fields = [
        draw(one(VERBS)),
        draw(one([group.id] * 6 + [stage.other_chat.id, stage.outsider.id, *NUMBERS[:3], -(10**16) + 1])),
        draw(one([group.game.id] * 4 + ["", "", "0", "deadbeef"])),
        draw(one([1, 1, 1, 0, 0, 2, 999_999])),
        draw(argument | one(WORDS[:10]) | one(range(7))),
    ]
    if draw(st.booleans()):
        fields[0], *_, fields[4] = draw(one(stage.real_buttons)).split(":")
    if draw(st.integers(0, 9)) == 9:
        fields[draw(st.integers(0, 4))] = draw(texts)
    return ":".join(map(str, fields))


@st.composite
def deed(draw, stage, person, chats):
    """Something that this person's app, or a forged one, could send. Gives its update."""
    chat = draw(one(chats))
    if draw(st.integers(0, 2)):
        person.tap_data(chat.bot_messages[0], draw(button_data(stage)))
    else:
        person.say(chat, "/help")
    [*_, update] = stage.telegram.take_updates()
    if "message" in update:
        payloads = one(
            [f"{stage.chat.id}", f"join{stage.chat.id}", f"join_{stage.stored(stage.chat).game.id}"]
        )
        rest = " ".join(draw(st.lists(texts | payloads, max_size=2)))
        update["message"]["text"] = f"{draw(one([*COMMANDS, '/start', '/start', '']))} {rest}"[:4096]
    sender = update.get("message", update.get("callback_query"))["from"]
    sender["language_code"] = draw(one(["en", "km", "pt-br", "xx"]))
    return update


def deeds(data, stage, person, *chats):
    return [
        data.draw(deed(stage, person, [person.chat, *chats])) for _ in range(data.draw(st.integers(1, 4)))
    ]


@fuzz
@given(data=st.data(), moment=one(MOMENTS))
def test_an_outsider_changes_nothing_of_a_group_and_learns_nothing_of_it(stage, data, moment):
    group = stage.restore(moment)
    before = stage.store.query(str(group.lane), "")
    stage.take(*deeds(data, stage, stage.outsider, stage.other_chat))
    assert stage.store.query(str(group.lane), "") == before
    assert {message.chat for message in stage.said} <= {stage.outsider.chat, stage.other_chat}
    told = "\n".join([*map(repr, stage.said), *(answer.text or "" for answer in stage.answers)])
    assert [secret for secret in stage.secrets(group) if re.search(rf"\b{re.escape(secret)}\b", told)] == []


@fuzz
@given(data=st.data(), moment=one(MOMENTS[:-1]))
def test_an_onlooker_can_only_take_a_seat_and_sees_no_hand(stage, data, moment):
    before = stage.restore(moment).game
    stage.take(*deeds(data, stage, stage.onlooker, stage.chat))
    after = stage.stored(stage.chat)
    assert after.game == before or stage.onlooker.id in after.match.players
    told = "\n".join(repr(message) for message in stage.said if message.chat.id not in stage.crowd.players)
    assert [card for card in stage.hands(after.game, stage.onlooker) if card in told] == []


@fuzz
@given(data=st.data(), moment=one(MOMENTS), seat=st.integers(0, 3))
def test_nothing_that_a_player_or_an_admin_forges_logs_an_error(stage, data, moment, seat):
    stage.restore(moment)
    updates = deeds(data, stage, stage.players[seat], stage.chat)
    stage.take(*updates)
    taps = {update["callback_query"]["id"] for update in updates if "callback_query" in update}
    assert {answer.query_id for answer in stage.answers} == taps


def places(value, path=()):
    for key, inner in value.items() if isinstance(value, dict) else ():
        yield (*path, key)
        yield from places(inner, (*path, key))


@fuzz
@given(data=st.data(), moment=one(MOMENTS))
def test_no_damaged_update_logs_an_error(stage, data, moment):
    stage.restore(moment)
    update = copy.deepcopy(data.draw(one(stage.real_updates)))
    for _ in range(data.draw(st.integers(1, 3))):
        *path, key = data.draw(one(list(places(update)) or [("message",)]))
        holder = update
        for step in path:
            holder = holder[step]
        alike = {str: texts, int: one([*NUMBERS, stage.chat.id, stage.other_chat.id, stage.outsider.id])}
        holder[key] = data.draw(st.one_of(*[alike.get(type(holder.get(key)), junk)] * 2) | junk)
        if data.draw(st.integers(0, 5)) == 5:
            del holder[key]
    stage.take(update)
    assert stage.stored(stage.chat).game
