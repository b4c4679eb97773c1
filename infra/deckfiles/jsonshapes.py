"""Finding the cards in parsed JSON: lists, pairs, records and other games' decks."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from infra.deckfiles.columns import Column, Role, bare_pair, choose, is_prose, role_of, squash
from infra.deckfiles.entries import Found, NotText, check_columns, check_values, clip
from infra.deckfiles.grid import Row, named_header, read_grid
from infra.deckfiles.limits import MAX_ENTRIES
from infra.deckfiles.remarks import DeckRefused, Remark, Wording, listed, quoted

_WHITE = ("white", "whitecards", "responses")
_BLACK = ("black", "blackcards", "calls")
_OPTIONS = ("options", "choices", "answers")
_PICTURE = re.compile(r"\[img\]", re.IGNORECASE)


def read_json(value: object) -> Found:
    found = Found(by_line=False)
    items = list(_items(value, found))
    check_values(len(items), MAX_ENTRIES)
    if (rows := _as_rows(items)) is not None:
        grid = read_grid(rows)
        grid.by_line, grid.notes = False, found.notes + grid.notes
        return grid
    records = {place: _fields(item) for place, item in enumerate(items, 1) if isinstance(item, dict)}
    keys = _card_keys(records.values(), found)
    for place, item in enumerate(items, 1):
        if isinstance(item, _White):
            found.add(NotText(item) if _PICTURE.match(item) else item, place, whole=True)
        elif isinstance(item, dict):
            _add_record(records[place], keys, place, found)
        elif isinstance(item, list):
            for option in item:
                found.add(_cell(option), place, whole=len(item) == 2)
        else:
            found.add(_cell(item), place)
    return found


class _White(str):
    """A white card of another game: one card, whatever it reads like."""

    __slots__ = ()


def _items(value: object, found: Found) -> Iterator[object]:
    """The entries of the list that holds the cards, wherever it sits."""
    if isinstance(value, list):
        for item in value:
            if isinstance(item, dict) and _is_group(item):
                yield from _items(item, found)
            else:
                yield item
    elif isinstance(value, dict):
        if _lists(value, _WHITE + _BLACK):
            yield from _white_cards(value, found)
        elif _is_keyed_by_id(value):
            yield from _items(list(value.values()), found)
        else:
            yield from _under_one_key(value, found)


def _white_cards(deck: Mapping[str, object], found: Found) -> Iterator[object]:
    found.prompts += sum(map(len, _lists(deck, _BLACK)))
    for cards in _lists(deck, _WHITE):
        for card in cards:
            text = _cell(card)
            yield text if isinstance(text, NotText) else _White(text)


def _under_one_key(value: dict[str, object], found: Found) -> Iterator[object]:
    holders = [clip(key) for key, child in value.items() if _holds_text(child)]
    children = {clip(key): child for key, child in value.items()}
    best = max(map(role_of, holders), default=Role.UNKNOWN)
    if _is_record(value) and best < Role.LIKELY:
        yield value
    elif best is Role.OPTION:
        for key in holders:
            if role_of(key) is best:
                yield from _items(children[key], found)
    elif holders:
        chosen = [key for key in holders if role_of(key) is best]
        if len(chosen) > 1:
            raise DeckRefused(Wording.WHICH_LIST, names=listed(map(quoted, chosen)))
        ignored = listed(quoted(key) for key in holders if key != chosen[0])
        if ignored and not any(note.wording is Wording.COLUMNS_IGNORED for note in found.notes):
            found.notes.append(
                Remark(Wording.COLUMNS_IGNORED, {"used": quoted(chosen[0]), "ignored": ignored})
            )
        yield from _items(children[chosen[0]], found)


def _lists(value: Mapping[str, object], names: Sequence[str]) -> list[list[object]]:
    return [child for key, child in value.items() if isinstance(child, list) and squash(key) in names]


def _holds_text(value: object, *, in_list: bool = False) -> bool:
    if isinstance(value, list):
        return any(_holds_text(item, in_list=True) for item in value)
    if isinstance(value, dict):
        return any(
            _holds_text(
                child, in_list=in_list or key.isdigit() or (isinstance(child, dict) and _is_record(child))
            )
            for key, child in value.items()
        )
    return in_list and isinstance(value, str)


def _is_keyed_by_id(value: Mapping[str, object]) -> bool:
    records = all(isinstance(item, dict) and _is_record(item) for item in value.values())
    return records or all(key.isdigit() for key in value)


def _is_group(item: Mapping[str, object]) -> bool:
    """A pack or a category, with a list of its own."""
    return any(
        isinstance(child, list)
        and squash(key) not in (*_OPTIONS, "text")
        and (squash(key) in _WHITE + _BLACK or role_of(clip(key)) in (Role.LIKELY, Role.CARD))
        for key, child in item.items()
    )


def _is_record(item: Mapping[str, object]) -> bool:
    names = [
        clip(key) for key, child in item.items() if not isinstance(child, list) and is_prose(_cell(child))
    ]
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


def _card_keys(records: Iterable[Mapping[str, str]], found: Found) -> dict[str, int]:
    """The keys that hold cards, each with its place in a pair."""
    columns: dict[str, Column] = {}
    for record in records:
        for key, cell in record.items():
            column = columns.setdefault(squash(key), Column(key))
            if cell:
                column.cells.append(cell)
        check_columns(len(columns))
    return {squash(column.name): rank for rank, column in enumerate(choose(list(columns.values()), found))}


def _add_record(record: Mapping[str, str], keys: Mapping[str, int], place: int, found: Found) -> None:
    ranked = sorted((keys[squash(key)], cell) for key, cell in record.items() if squash(key) in keys)
    if not ranked and any(record.values()):
        found.add(NotText(f"{{{next(iter(record))}: …}}"), place)
    for _, cell in ranked:
        found.add(cell, place, whole=len(keys) > 1)


def _as_rows(items: Sequence[object]) -> list[Row] | None:
    """Lists of lists are a grid if they have a header, or figures beside the text."""
    lists = [item for item in items if isinstance(item, list)]
    if not lists or len(lists) < len(items):
        return None
    cells = ({index: cell for index, cell in enumerate(map(_cell, item)) if cell} for item in lists)
    rows = [Row(place, row) for place, row in enumerate(cells, 1) if row]
    pairs = sum(len(item) <= 2 and all(isinstance(option, str) for option in item) for item in lists)
    return rows if named_header(rows) == 0 or (len(lists) > 1 and pairs <= len(lists) / 2) else None
