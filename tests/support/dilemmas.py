"""Reading a dilemma's message as a person would."""

import re


def cards_in(message):
    """The last A and B that it shows."""
    return tuple(re.findall(f"^{mark} (.+)", message.text, re.M)[-1] for mark in ("🅰️", "🅱️"))


def named_for(message):
    """Who picked A, and who picked B."""
    bars = [re.search(rf"^{square}+ \d+ · (.+)", message.text, re.M) for square in "🟦🟩"]
    return tuple(bar[1].split(", ") if bar else [] for bar in bars)


def crowd(world, count):
    """People who have never pressed START."""
    return [world.telegram.person(f"Fan {number}") for number in range(count)]


def set_daily(party, hour="09:00", region="Europe", city="London", **how):
    panel = party.say(party.admin, "/daily", **how)
    for words in (hour, region, city):
        party.tap(party.admin, next(label for label in panel.labels if words in label), panel)
    return panel


def dailies(party):
    """Every one that was posted, deleted or not."""
    return [message for message in party.chat.history if "Today's dilemma" in message.versions[0].text]
