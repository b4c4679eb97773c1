"""The games that the rehearsal plays."""

import io
import random

import openpyxl
from PIL import Image

from handlers.sandbox.verbs import newest
from tests.rehearsal.failure import expect

CARDS = [f"Sneeze {number} times at every wedding" for number in range(2, 82)]
FAST_VOTE_SECONDS = 45


def import_a_deck(stage, group):
    workbook, file = openpyxl.Workbook(), io.BytesIO()
    for card in CARDS:
        workbook.active.append([card])
    workbook.save(file)
    group.owner.send_document(group, "ours.xlsx", file.getvalue(), caption="/deck")
    stage.tap(group.owner, group, f"Add {len(CARDS)} cards")
    stage.see(group, f"Imported {len(CARDS)} cards")


def play_a_whole_game(stage, group):
    """With the imported cards. Returns the number of rounds."""
    stage.open_lobby(group, "7 custom")
    stage.start_game(group)
    stage.play_until("a winner", lambda: newest(group, "rematch"), group.members, random.Random(1).choice)
    _see_the_end(stage, group)
    reveals = [message for message in group.bot_messages if message.text.startswith("🎭")]
    expect(reveals and all("at every wedding" in m.text for m in reveals), "The imported deck was not played")
    return len(reveals)


def clear_the_deck(stage, group):
    stage.say(group.owner, group, "/deck")
    stage.tap(group.owner, group, "Clear")
    stage.tap(group.owner, group, "Yes, clear it")
    stage.see(group, "no cards of its own")


def leave_a_vote_open(stage, group):
    """Two pickers disagree and the third never votes. The tie will give the judge the game."""
    stage.open_lobby(group, "3 fast")
    stage.start_game(group)
    _play_card_a_in_the_group(stage, group)
    stage.play_until("a ballot", lambda: stage.voters(group), group.members, lambda data: data[0])
    stage.watch.until("a ballot for each of 3 pickers", lambda: len(stage.voters(group)) == 3)
    voters = stage.voters(group)
    for voter, side in zip(voters, "AB", strict=False):
        stage.tap(voter, voter.chat, side)
    stage.tap(stage.telegram.person("Watcher"), group, "B")
    return voters[2].chat.find(button="A")


def see_the_vote_time_out(stage, group, ballot):
    """Nobody touches the game, so only the clock can end it. Returns the seconds that the vote was open."""
    (judge,) = [p for p in group.members if any("You are the judge" in v.text for v in _versions(p.chat))]
    waited = stage.see(group, f"{judge.name} wins", seconds=FAST_VOTE_SECONDS + 30).at - ballot.at
    expect(waited > FAST_VOTE_SECONDS - 10, f"A fast game's vote closed after only {waited:.0f} s")
    stage.see(group, "Audience: 0 for A, 1 for B")
    _see_the_end(stage, group)
    return waited


def _play_card_a_in_the_group(stage, group):
    [judge] = stage.watch.until("a judge", lambda: [p for p in group.members if newest(p.chat, "a")])
    stage.tap(judge, group, "My cards")
    hand = stage.watch.until("an ephemeral hand", lambda: group.ephemeral_for(judge)[-1])
    judge.tap(hand, "1")
    stage.watch.until("the hand to go", lambda: hand.deleted)


def _versions(chat):
    return [version for message in chat.bot_messages for version in message.versions]


def _see_the_end(stage, group):
    stage.see(group, " wins!", button="Rematch")
    chart = stage.watch.until("the chart", lambda: [m for m in group.bot_messages if m.attachment])[0]
    with Image.open(io.BytesIO(chart.attachment.content)) as picture:
        drawn = picture.format == "PNG" and picture.convert("L").entropy() > 0
    expect(chart.attachment.kind == "photo" and drawn, "The chart is not a photo with something on it")
