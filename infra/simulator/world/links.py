"""The links that lead to the bot."""

import re

_LINK = re.compile(r"https://t\.me/(\w+)/?(?:\?(start|startgroup)(?:=([A-Za-z0-9_-]{0,64}))?)?")


def read_link(url: str, username: str) -> tuple[str, str] | None:
    """For a valid link to this bot: "start", "startgroup" or "" (just the chat), and the payload."""
    match = _LINK.fullmatch(url)
    if not match or match[1].lower() != username.lower():
        return None
    return match[2] or "", match[3] or ""
