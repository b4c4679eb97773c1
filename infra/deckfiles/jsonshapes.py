"""Finding the cards in parsed JSON: lists, pairs, records and other games' decks."""

import re
from collections.abc import Iterator, Mapping, Sequence

from infra.deckfiles.columns import Role, Row, bare_pair, is_prose, prompt_lists, read_rows, role_of, squash
from infra.deckfiles.entries import Entry, Found, NotText, check_columns, check_values, clip
from infra.deckfiles.grid import named_header, read_grid
from infra.deckfiles.limits import MAX_COLUMNS, MAX_ENTRIES
from infra.deckfiles.remarks import Remark, Wording, listed, quoted

_WHITE = ("white", "whitecards", "responses")
_BLACK = ("black", "blackcards", "calls")
_OPTIONS = ("options", "choices", "answers")
_ABOUT = re.compile(
    "(?:tag|author|credit|source|categorie|language|keyword|rule|instruction|note|player)s?|meta(?:data)?"
)
_PICTURE = re.compile(r"\[img\]", re.IGNORECASE)


def read_json(value: object, found: Found) -> None:
    found.by_line = False
    items = list(_items(value, found))
    check_values(len(items), MAX_ENTRIES)
    if (rows := _as_rows(items)) is not None:
        read_grid(rows, found)
        return
    _read_records(items, found)
    for place, item in enumerate(items, 1):
        if isinstance(item, Entry):  # A white card of another game.
            found.add(NotText(item.text) if _PICTURE.match(item.text) else item.text, place, whole=True)
        elif isinstance(item, list):
            for option in item:
                found.add(_cell(option), place, whole=len(item) == 2)
        elif not isinstance(item, dict):
            found.add(_cell(item), place)
    found.entries.sort(key=lambda entry: entry.place)


def _read_records(items: Sequence[object], found: Found) -> None:
    """Records are the rows of a grid, whose header is their keys."""
    indexes: dict[str, int] = {}
    names: dict[int, str] = {}
    rows = []
    for place, item in enumerate(items, 1):
        record = _fields(item) if isinstance(item, dict) else {}
        for key in record:
            names.setdefault(indexes.setdefault(squash(key), len(indexes)), key)
        check_columns(len(names))
        if cells := {indexes[squash(key)]: cell for key, cell in record.items() if cell}:
            rows.append(Row(place, cells))
    chosen = read_rows(names, rows, found)
    found.not_text += [row.first for row in rows if row.cells.keys().isdisjoint(chosen)]


def _items(value: object, found: Found) -> Iterator[object]:
    """The entries of the list that holds the cards, wherever it sits."""
    if isinstance(value, list):
        for item in value:
            yield from _items(item, found) if _is_group(item) else [item]
    elif isinstance(value, dict):
        if _held(value, _WHITE + _BLACK):
            found.prompts += len(_held(value, _BLACK))
            yield from (Entry(_cell(card), 0, whole=True) for card in _held(value, _WHITE))
        elif _is_keyed_by_id(value):
            yield from _items(list(value.values()), found)
        else:
            yield from _under_keys(value, found)


def _under_keys(value: dict[str, object], found: Found) -> Iterator[object]:
    """The lists with the most promising name. Several with no such name are categories of one deck."""
    holders = {clip(key): child for key, child in value.items() if _holds_text(child)}
    lists = {key: list(map(_cell, child)) for key, child in holders.items() if isinstance(child, list)}
    for key in prompt_lists(lists):
        found.prompts += len(lists[key])
        del holders[key]
    roles = {key: _list_role(key, child) for key, child in holders.items()}
    best = max(roles.values(), default=Role.UNKNOWN)
    if _is_record(value) and best < Role.LIKELY:
        yield value
        return
    chosen = [key for key in holders if roles[key] is best]
    used = listed(map(quoted, chosen))
    ignored = listed(quoted(key) for key in holders if roles[key] is not best)
    said = {note.wording for note in found.notes}
    if ignored and Wording.COLUMNS_IGNORED not in said:
        found.notes.append(Remark(Wording.COLUMNS_IGNORED, {"used": used, "ignored": ignored}))
    elif len(chosen) > 1 and best is not Role.OPTION and Wording.LISTS_JOINED not in said:
        found.notes.append(Remark(Wording.LISTS_JOINED, {"names": used}))
    for key in chosen:
        yield from _items(holders[key], found)


def _list_role(key: str, value: object) -> Role:
    """A category may be called anything, even "dates", so only a few names say that a list is not cards."""
    nested = isinstance(value, dict) or any(map(_is_group, value if isinstance(value, list) else []))
    about = _ABOUT.fullmatch(squash(key)) and not (nested and squash(key) == "categories")
    return Role.BOOKKEEPING if about else max(role_of(key), Role.UNKNOWN)


def _held(value: Mapping[str, object], names: Sequence[str]) -> list[object]:
    """What the lists of these names hold."""
    return [x for key, xs in value.items() if isinstance(xs, list) and squash(key) in names for x in xs]


def _holds_text(value: object, *, in_list: bool = False) -> bool:
    if isinstance(value, list):
        return any(_holds_text(item, in_list=True) for item in value)
    if isinstance(value, dict):
        return any(_holds_text(v, in_list=in_list or k.isdigit() or _is_record(v)) for k, v in value.items())
    return in_list and isinstance(value, str)


def _is_keyed_by_id(value: Mapping[str, object]) -> bool:
    # As "q1", "q2", "q3" are, and the options of one question are not.
    numbered = len(value) > 4 and all(key[-1:].isdigit() and isinstance(v, str) for key, v in value.items())
    records = all(map(_is_record, value.values()))
    return records or all(key.isdigit() for key in value) or numbered


def _is_group(item: object) -> bool:
    """A pack or a category, with a list of its own."""
    if not isinstance(item, dict):
        return False
    keys = {squash(key) for key, child in item.items() if isinstance(child, list)} - {*_OPTIONS, "text"}
    return any(key in ("calls", "items", "list") or role_of(key) in (Role.LIKELY, Role.CARD) for key in keys)


def _is_record(item: object) -> bool:
    fields = item.items() if isinstance(item, dict) and len(item) <= MAX_COLUMNS else ()
    names = [clip(key) for key, child in fields if not isinstance(child, list) and is_prose(_cell(child))]
    return bool(bare_pair(names)) or any(role_of(name) >= Role.LIKELY for name in names)


def _cell(value: object) -> str:
    """A value's text. It may be wrapped, as in {"text": "…", "votes": 3} or CrCast's {"text": ["…"]}."""
    if isinstance(value, dict):
        inner = [child for key, child in value.items() if squash(key) in ("text", "label", "title", "option")]
        return _cell(inner[0]) if inner else NotText("{…}")
    if isinstance(value, list):
        return clip(value[0]) if len(value) == 1 and isinstance(value[0], str) else NotText("[…]")
    if isinstance(value, str):
        return value if isinstance(value, NotText) else clip(value)
    return "" if value is None else NotText(value)


def _fields(record: Mapping[str, object]) -> dict[str, str]:
    check_columns(len(record))
    fields = {clip(key): _cell(child) for key, child in record.items()}
    options = {key: cell for key, cell in fields.items() if role_of(key) is Role.OPTION}
    for key, child in record.items():
        if squash(key) in _OPTIONS and isinstance(child, list | dict):
            listed_options = child.values() if isinstance(child, dict) else child
            options |= {f"option {number}": _cell(option) for number, option in enumerate(listed_options, 1)}
    # Beside a pair, any other text is its question.
    return options or fields


def _as_rows(items: Sequence[object]) -> list[Row] | None:
    """Lists of lists are a grid if they have a header, or figures beside the text."""
    lists = [item for item in items if isinstance(item, list)]
    if not lists or len(lists) < len(items):
        return None
    cells = ({index: cell for index, cell in enumerate(map(_cell, item)) if cell} for item in lists)
    rows = [Row(place, row) for place, row in enumerate(cells, 1) if row]
    pairs = sum(len(item) <= 2 and all(isinstance(option, str) for option in item) for item in lists)
    return rows if named_header(rows) == 0 or (len(lists) > 1 and pairs <= len(lists) / 2) else None
