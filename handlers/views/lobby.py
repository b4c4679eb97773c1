"""The lobby, before a game starts."""

from core.decks import catalogue
from core.state.game import MIN_SEATS, cards_needed
from core.state.options import HouseRule
from handlers.storage.keys import PrivateChat
from handlers.views import options
from handlers.views.game_view import GameView
from handlers.views.names import group_title
from handlers.views.screen import Screen
from handlers.views.text import lines, paragraphs
from handlers.views.words import words
from infra.telegram.messages import Button, Keyboard

LISTED_SEATS = 8
"""More than this share lines, so that the lobby fits a phone."""


def lobby_key(game: str) -> str:
    return f"{game}:lobby"


def join_button(view: GameView) -> Button:
    return view.claim().button(view.words("✋ Join"), "join", style="primary" if view.game.in_lobby else None)


def stand_in_button(view: GameView) -> Button:
    return view.claim().button(view.words("🤖 Add stand-in"), "add")


def waiting_lines(view: GameView) -> str | None:
    if not view.waiting:
        return None
    return view.words(
        "👋 {names}: tap Join. It opens my private chat: press Telegram's START button at the bottom there.",
        names=view.names.listed(view.waiting),
    )


def lobby(view: GameView) -> Screen:
    _, game = view.words, view.game
    if not game.in_lobby:
        state = _("The game is on!") if game.started else _("This lobby is closed.")
        players = view.names.listed(seat.id for seat in game.seats)
        text = paragraphs(f"☠️ <b>Pick Your Poison</b> · {state}", players, _summary(view))
        return Screen(view.chat, lobby_key(game.id), text, send=False, final=True)
    no_tie, too_few_cards = _no_tie(view), _too_few_cards(view)
    buttons = _buttons(view, offer_odds=bool(no_tie), offer_decks=bool(too_few_cards))
    text = paragraphs(
        _("☠️ <b>Pick Your Poison</b> · Who's in?"),
        lines(
            _("<b>Players</b> {count}/{seats}", count=len(game.seats), seats=game.options.seats), _seats(view)
        ),
        waiting_lines(view),
        _summary(view),
        _new_decks(view),
        no_tie,
        too_few_cards or _advice(view),
    )
    return Screen(
        view.chat,
        lobby_key(game.id),
        text,
        buttons,
        rings=True,
        landmark=True,
        stage=f"{len(game.seats)}+{len(view.waiting)}+{sum(map(len, buttons))}",
        copies=view.board_copies,
        revision=game.touched,
    )


def invitation(view: GameView, user: int, language: str) -> Screen:
    """For a player whom a rematch has seated, or someone who sent /nextgame."""
    _ = words(language)
    group, seated = group_title(_, view.title), any(seat.id == user for seat in view.game.seats)
    text = (
        _("🎲 Another game in {group}! You have a seat. If you can't play, tap Leave there.", group=group)
        if seated
        else _("🎲 You asked me to tell you: a lobby has opened in {group}.", group=group)
    )
    return Screen(
        PrivateChat(user), f"{view.game.id}:invited", text, view.way_back(_), rings=True, keep=not seated
    )


def _seats(view: GameView) -> str:
    """A mention reaches even someone who has muted the group."""
    _, names, shown = view.words, view.names, []
    for seat in view.game.seats:
        name = names.mention(seat.id) if seat.id in view.invited else names(seat.id)
        shown.append(_("• {name} (host)", name=name) if seat.id == view.game.host else f"• {name}")
    if len(shown) > LISTED_SEATS:
        return " ".join(each.replace("• ", "•\u00a0", 1) for each in shown)
    return lines(*shown)


def _summary(view: GameView) -> str:
    return options.summary(view.words, view.game.options, view.settings, view.own_cards)


def _new_decks(view: GameView) -> str | None:
    if not view.tells_of_new_decks:
        return None
    _ = view.words
    news = (
        _("🆕 Games here now mix in Friends, a deck about the people at the table.")
        if view.settings.family_only
        else _("🆕 Games here now mix in your own cards, and Friends, a deck about the people at the table.")
    )
    return f"{news} {_('To go back, an admin can tap Settings, Group defaults, then Decks.')}"


def _too_few_cards(view: GameView) -> str | None:
    game, seats = view.game, max(len(view.game.seats), MIN_SEATS)
    cards = sum(
        view.own_cards if deck == catalogue.CUSTOM else len(catalogue.cards(deck))
        for deck in game.options.decks
    )
    if cards >= (needed := cards_needed(seats)):
        return None
    return view.words(
        "⚠️ Too few cards: {seats} players need {needed}, and this game has {cards}. "
        "Mix in a deck, or /addcard.",
        seats=seats,
        needed=needed,
        cards=cards,
    )


def _no_tie(view: GameView) -> str | None:
    pickers = len(view.game.seats) - 1
    if len(view.game.seats) < MIN_SEATS or view.game.options.can_tie(pickers):
        return None
    return view.words(
        "⚖️ {count} voters cannot tie, and a tie is the judge's big prize. With {rule} the judge votes too.",
        count=pickers,
        rule=options.rule_name(view.words, HouseRule.ODDS_FOR_EVEN),
    )


def _advice(view: GameView) -> str:
    _, game = view.words, view.game
    if (missing := MIN_SEATS - len(game.seats)) > 0:
        return _.plural(
            "{count} more player is needed. Tap Join, or add a stand-in.",
            "{count} more players are needed. Tap Join, or add stand-ins.",
            missing,
        )
    if view.waiting:
        return _("Not everyone has a seat yet. Give them a moment, then tap ▶️ Start below.")
    if len(game.seats) >= game.options.seats:
        return _("The table is full. Tap ▶️ Start below.")
    return _("Everyone in? Tap ▶️ Start below.")


def _buttons(view: GameView, *, offer_odds: bool, offer_decks: bool) -> Keyboard:
    """Odds for Even comes and goes as people join. It shares a row, so that no other row moves."""
    _, claim = view.words, view.claim()
    settings = [claim.button(_("⚙️ Settings"), "settings")]
    if offer_odds:
        settings.append(claim.button(f"⚖️ {options.rule_name(_, HouseRule.ODDS_FOR_EVEN)}", "odds"))
    decks = [deck for deck in ("classic", "family") if deck in options.decks_for(view.settings)]
    mixes = [
        claim.button(_("🃏 Mix in {deck}", deck=options.deck_name(_, deck)), "mix", deck) for deck in decks
    ]
    return (
        *([tuple(mixes)] if offer_decks else []),
        (join_button(view), claim.button(_("🚪 Leave"), "leave")),
        (claim.button(_("▶️ Start"), "start", style="success"),),
        (stand_in_button(view), claim.button(_("➖ Remove stand-in"), "drop")),
        tuple(settings),
    )
