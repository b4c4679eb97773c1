"""Each brings one kind's raw JSON from one format to the next.

They are pure, and use no model or constant: those move on, and an upgrade must mean the same for good.
"""

from handlers.storage.record import Json


def _take(raw: Json, *names: str) -> tuple[Json, Json]:
    """Those fields, and the rest."""
    return {name: raw[name] for name in names}, {name: raw[name] for name in raw if name not in names}


def _chat_1_to_2(raw: Json) -> Json:
    handled, rest = _take(raw, "taps", "messages")
    outbox_number = rest.pop("posted")
    return rest | {"handled": handled, "outbox_number": outbox_number}


def group_1_to_2(raw: Json) -> Json:
    """The match and the settings become models of their own."""
    match, rest = _take(_chat_1_to_2(raw), "game", "topic", "players", "waiting", "warned_of", "board_copies")
    settings, rest = _take(rest, "language", "defaults", "family_only", "only_admins_add")
    staged = rest.pop("staged_import")
    return rest | {
        "settings": _with_new_default_decks(settings),
        "match": match | {"opened_by": match["game"]["host"]} if match["game"] else None,
        "staged_imports": [] if staged is None else [staged],
    }


def _with_new_default_decks(settings: Json) -> Json:
    """Defaults of just the deck that every group began with count as never chosen."""
    old, new = ["classic"], ["classic", "friends", "custom"]
    if settings["family_only"]:
        old, new = ["family"], ["family", "friends"]
    if settings["defaults"]["decks"] != old:
        return settings
    return settings | {"defaults": settings["defaults"] | {"decks": new}, "new_decks_untold": True}


def person_1_to_2(raw: Json) -> Json:
    """An open "Ask the judge" prompt lapses: what they then type is confirmed before it is asked."""
    _, rest = _take(_chat_1_to_2(raw), "prompt")
    return rest | {"playing": rest["groups"], "has_played": bool(rest["groups"])}


def ledger_1_to_2(raw: Json) -> Json:
    """Chats are listed by kind, and outbox entries by number."""
    old, rest = _take(raw, "chats", "parts", "attempts")
    chats = {chat: _chat_ledger_1_to_2(state) for chat, state in old["chats"].items()}
    return rest | {
        "group_chats": {chat: state for chat, state in chats.items() if int(chat) < 0},
        "private_chats": {chat: state for chat, state in chats.items() if int(chat) > 0},
        "turns_out": None,
        "parts": {key.removeprefix("post#"): count for key, count in old["parts"].items()},
        "attempts": {key.removeprefix("post#"): count for key, count in old["attempts"].items()},
    }


def _chat_ledger_1_to_2(old: Json) -> Json:
    """Stale messages are now deleted, but for those to keep. The id 0 stood for one that was never sent."""
    screens = {}
    for key, shown in old["screens"].items():
        if messages := {number: digest for number, digest in shown["messages"].items() if int(number)}:
            keep = key.rstrip("+").endswith((":end", ":kicked"))
            screens[key] = _take(shown, "copies", "stage")[0] | {"messages": messages, "keep": keep}
    return old | {"screens": screens, "retired": [number for number in old["retired"] if number]}


def outbox_entry_1_to_2(raw: Json) -> Json:
    item = raw["item"]
    if item["kind"] == "note":
        return {"item": item | {"kind": "text"}}
    if item["kind"] == "admins":
        return {"item": item | {"request": _request_1_to_2(item["request"]), "asked_at": 0}}
    return raw


def deferred_request_1_to_2(raw: Json) -> Json:
    return {"request": _request_1_to_2(raw["request"])}


def _request_1_to_2(old: Json) -> Json:
    """One shape becomes a union. Only commands and taps were ever stored."""
    request = {
        "update": old["update"],
        "sender": {"id": old["user"], **_take(old, "name", "language", "anonymous")[0]},
        "origin": _take(old, "chat", "private", "title", "topic")[0],
        "claim": [old["group"], old["game"], old["round"]],
    }
    if not old["verb"].startswith("/"):
        tap, _ = _take(old, "query", "message", "verb")
        return request | tap | {"kind": "tap", "argument": old["text"]}
    command = _take(old, "text", "addressee", "file")[0] | {"kind": "command", "name": old["verb"][1:]}
    if old["quoted_user"] is not None:
        text = old["quoted_text"]
        command["quote"] = {"user": old["quoted_user"], "by_bot": text is not None, "text": text}
    if old["verb"] == "/skip" and old["round"]:  # Its text had been replaced by the phase.
        command |= {"text": "", "during": [old["round"], old["text"]]}
    return request | command
