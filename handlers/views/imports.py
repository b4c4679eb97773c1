"""The preview of an imported deck file, and what comes of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from handlers.buttons import NO_GAME
from handlers.views.text import lines, paragraphs, plain, rows, typed
from handlers.views.words import Words
from infra.deckfiles.limits import MAX_CARDS
from infra.deckfiles.remarks import Remark
from infra.telegram.messages import Button, Message

SAMPLES = 5


@dataclass(frozen=True)
class Preview:
    staged: int
    cards: Sequence[str]
    new: int
    """How many of them the group lacks."""
    held: int
    notes: Sequence[Remark]
    other_readings: Mapping[int, Remark]
    anonymous: bool
    in_album: bool


def preview(_: Words, found: Preview) -> Message:
    staged, count, total = found.staged, len(found.cards), found.held + found.new
    can_add = total <= MAX_CARDS and found.new
    notes = [f"ℹ️ {_said(_, note)}" for note in found.notes]
    if found.new < count:
        notes.append(_("ℹ️ Already in the deck: {count}", count=count - found.new))
    if found.in_album:
        notes.append(_("ℹ️ This came with other files. If one gets no preview, reply to it with /deck."))
    if total > MAX_CARDS:
        notes.append(
            _(
                "⚠️ Adding them would make {total} cards, and a group keeps {limit}.",
                total=total,
                limit=MAX_CARDS,
            )
        )
    text = paragraphs(
        lines(
            _.plural("📄 <b>{count} card found.</b>", "📄 <b>{count} cards found.</b>", count),
            *(f"• {typed(card)}" for card in found.cards[:SAMPLES]),
        ),
        lines(*notes),
        lines(
            _("Nothing is saved until an admin confirms."),
            _("An anonymous admin can reply with <code>/deck add</code>")
            if found.anonymous and can_add
            else None,
        ),
    )
    buttons = [_add_button(_, staged, found.new)] if can_add else []
    if found.held:
        buttons.append(NO_GAME.button(_("♻️ Replace the deck"), "staged", f"replace.{staged}"))
    for place, label in found.other_readings.items():
        buttons.append(NO_GAME.button(f"🔄 {plain(_said(_, label))}", "staged", f"read.{staged}.{place}"))
    return Message(text, rows([*buttons, _cancel_button(_, staged)], 1))


def replace_warning(_: Words, staged: int, deck: str, lost: int, new: int) -> Message:
    question = _.plural(
        "♻️ Replacing the deck would lose {count} card that the file does not have. Replace it?",
        "♻️ Replacing the deck would lose {count} cards that the file does not have. Replace it?",
        lost,
    )
    buttons = [NO_GAME.button(_("♻️ Yes, replace it"), "staged", f"replace.{staged}.{deck}", style="danger")]
    buttons += [_add_button(_, staged, new)] if new else []
    return Message(question, rows([*buttons, _cancel_button(_, staged)], 1))


def done(_: Words, added: int, total: int) -> Message:
    return Message(
        _.plural(
            "✅ Imported {count} card. The deck now has {total}.",
            "✅ Imported {count} cards. The deck now has {total}.",
            added,
            total=total,
        )
    )


def refusal(_: Words, why: Remark | None) -> Message:
    cause = _said(_, why) if why else _("Telegram would not give me the file.")
    return Message(
        _("⚠️ Nothing was imported. {cause}", cause=cause), ((NO_GAME.button(_("📥 Import"), "import"),),)
    )


def _add_button(_: Words, staged: int, new: int) -> Button:
    return NO_GAME.button(
        _.plural("✅ Add {count} card", "✅ Add {count} cards", new), "staged", f"add.{staged}"
    )


def _cancel_button(_: Words, staged: int) -> Button:
    return NO_GAME.button(_("✖️ Cancel"), "staged", f"cancel.{staged}")


def _said(_: Words, remark: Remark) -> str:
    values = {
        name: typed(value) if isinstance(value, str) else value for name, value in remark.values.items()
    }
    return _(remark.template, **values)
