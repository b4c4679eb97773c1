"""Browsing a group's own cards, and the preview of an import."""

from collections.abc import Sequence

from handlers.buttons import NO_GAME
from handlers.storage.decks import own_key
from handlers.views.text import lines, numbered, paragraphs, rows, typed
from handlers.views.words import Words
from infra.deckfiles.limits import MAX_CARDS
from infra.telegram.messages import Button, Message

CARDS_A_PAGE = 10
LEAP = 20
SAMPLES = 5


def browser(_: Words, cards: Sequence[str], page: int, *, removing: bool = False) -> Message:
    load = NO_GAME.button(_("📥 Import"), "import")
    if not cards:
        return Message(
            _("🃏 This group has no cards of its own yet. Try <code>/addcard Lick a bus</code>"), ((load,),)
        )
    count = -(-len(cards) // CARDS_A_PAGE)
    page = max(0, min(page, count - 1))
    first = page * CARDS_A_PAGE
    shown = cards[first : first + CARDS_A_PAGE]
    text = paragraphs(
        _.plural(
            "🃏 <b>The group's own deck:</b> {count} card · page {page}/{pages}",
            "🃏 <b>The group's own deck:</b> {count} cards · page {page}/{pages}",
            len(cards),
            page=page + 1,
            pages=count,
        ),
        numbered(map(typed, shown), first + 1),
        _("Tap a number to remove that card.")
        if removing
        else _("Play them with <code>/newgame custom</code>, alone or beside other decks."),
    )
    if removing:
        # A button names its card by a digest, so it cannot remove one that has moved into its place.
        bins = [
            NO_GAME.button(f"🗑 {first + place + 1}", "remove", f"{page}.{own_key(card)}")
            for place, card in enumerate(shown)
        ]
        return Message(text, (*rows(bins, 5), (NO_GAME.button(_("👌 Done"), "deck", page),)))
    steps = [("⏪", -LEAP), ("◀️", -1), ("▶️", 1), ("⏩", LEAP)]
    arrows = tuple(
        NO_GAME.button(arrow, "deck", page + step) for arrow, step in steps if 0 <= page + step < count
    )
    buttons = (
        arrows,
        (NO_GAME.button(_("✂️ Remove"), "remove", f"{page}."), NO_GAME.button(_("🧹 Clear"), "clear")),
        (load, NO_GAME.button(_("📤 Export"), "export")),
    )
    return Message(text, tuple(row for row in buttons if row))


def preview(
    _: Words, staged: int, cards: Sequence[str], new: int, held: int, notes: Sequence[str]
) -> Message:
    """`new` of the file's cards are not among the `held` that the group has."""
    fits = held + new <= MAX_CARDS
    text = paragraphs(
        lines(
            _.plural("📄 <b>{count} card found.</b>", "📄 <b>{count} cards found.</b>", len(cards)),
            *(f"• {typed(card)}" for card in cards[:SAMPLES]),
        ),
        lines(
            *(f"ℹ️ {note}" for note in notes),
            _("ℹ️ Already in the deck: {count}", count=len(cards) - new) if new < len(cards) else None,
            None
            if fits
            else _(
                "⚠️ Adding them would make {total} cards, and a group keeps {limit}.",
                total=held + new,
                limit=MAX_CARDS,
            ),
        ),
        _("Nothing is saved until an admin confirms."),
    )
    buttons: list[Button] = []
    if fits and new:
        buttons.append(
            NO_GAME.button(
                _.plural("✅ Add {count} card", "✅ Add {count} cards", new), "staged", f"add.{staged}"
            )
        )
    if held:
        buttons.append(NO_GAME.button(_("♻️ Replace the deck"), "staged", f"replace.{staged}"))
    buttons.append(NO_GAME.button(_("✖️ Cancel"), "staged", f"cancel.{staged}"))
    return Message(text, rows(buttons, 1))
