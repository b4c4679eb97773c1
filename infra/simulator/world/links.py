"""The links that lead to the bot, or to a message."""

import re

SUPERGROUP_IDS = -(10**12)
"""Supergroups' ids count down from here, which is why they start with -100."""

_LINK = re.compile(r"https://t\.me/(\w+)/?(?:\?(start|startgroup)(?:=([A-Za-z0-9_-]{0,64}))?)?")
_MESSAGE_LINK = re.compile(r"https://t\.me/c/([1-9][0-9]{0,11})/([1-9][0-9]{0,9})")


def read_link(url: str, username: str) -> tuple[str, str] | None:
    """For a valid link to this bot: "start", "startgroup" or "" (just the chat), and the payload."""
    match = _LINK.fullmatch(url)
    if not match or match[1].lower() != username.lower():
        return None
    return match[2] or "", match[3] or ""


def read_message_link(url: str) -> tuple[int, int] | None:
    """For a valid link to a message in a supergroup: the chat's id, with its -100, and the message's."""
    match = _MESSAGE_LINK.fullmatch(url)
    return (SUPERGROUP_IDS - int(match[1]), int(match[2])) if match else None
