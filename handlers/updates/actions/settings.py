"""/settings: the lobby's options for its host, and the group's defaults for its admins."""

from core import moves
from core.refusals import Reason, RulesRefusal
from core.state.options import MAX_TARGET, MIN_TARGET, Break, HouseRule, Options, Pace, Writing
from handlers.buttons import Claim
from handlers.games import matches
from handlers.storage.outbox import TextMessage
from handlers.storage.period import Period
from handlers.updates.context import AnyContext, BotRefusal, TapContext, number
from handlers.views.options import decks_for, rules_for
from handlers.views.settings import DEFAULTS, GROUP_PAGES, LOBBY, PAGE_OF, SUMMARY, Panel
from handlers.views.words import languages
from infra.telegram.messages import Message


def show(context: AnyContext) -> None:
    game = context.group.live_game
    _open(context, LOBBY if game and game.in_lobby else DEFAULTS)


def show_lobby(context: AnyContext) -> None:
    _open(context, LOBBY)


def show_language(context: AnyContext) -> None:
    _open(context, DEFAULTS, "language")


def odds_for_even(context: TapContext) -> None:
    """The lobby's own button."""
    context.play(moves.Configure(_authorised(context, LOBBY).with_rule(HouseRule.ODDS_FOR_EVEN)))
    context.toast(context.words("Saved."))


def mix_in(context: TapContext) -> None:
    """The lobby's own button, while it has too few cards."""
    options = _authorised(context, LOBBY)
    context.play(moves.Configure(_changed(context, options, "deck", context.request.argument)))
    context.toast(context.words("Saved."))


def change(context: TapContext) -> None:
    group = context.group
    scope, setting, value = [*context.request.argument.split(".", 2), "", ""][:3]
    options = _authorised(context, scope)
    if setting == "done":
        # A summary would go stale. The lobby has the current one.
        context.show(Message(context.words("⚙️ The settings are saved.")), _period(context, scope))
        return
    page = value if setting == "show" else PAGE_OF.get(setting.removeprefix("no-"), SUMMARY)
    if setting != "show":
        if scope == LOBBY:
            context.play(moves.Configure(_changed(context, options, setting, value)))
        elif page in GROUP_PAGES:
            _change_group(context, setting, value)
        else:
            group.settings.defaults = _changed(context, options, setting, value)
            group.settings.new_decks_untold &= group.settings.defaults.decks == options.decks
        context.toast(context.words("Saved."))  # The panel may have to wait for the group's allowance.
    context.show(_panel(context, scope).page(page), _period(context, scope))


def _open(context: AnyContext, scope: str, page: str = SUMMARY) -> None:
    panel = _panel(context, scope).page(page)
    context.send(TextMessage(text=panel.text, buttons=panel.buttons, stands_for=_period(context, scope)))


def _period(context: AnyContext, scope: str) -> Period | None:
    return context.this_step if scope == LOBBY else None


def _panel(context: AnyContext, scope: str) -> Panel:
    group, options = context.group, _authorised(context, scope)
    claim = Claim(group.id, group.game.id if group.game and group.game.in_lobby else "")
    return Panel(context.words, claim, group.settings, group.own_cards, scope, options)


def _authorised(context: AnyContext, scope: str) -> Options:
    """The options in that scope, for someone who may change them."""
    _ = context.words
    if scope == DEFAULTS:
        context.require_admin(
            refusal=_("Only an admin can change the group's defaults. A host can change their lobby.")
        )
        return context.group.settings.defaults
    if scope != LOBBY:
        raise RulesRefusal(Reason.UNKNOWN_BUTTON)
    if context.game.started:
        raise RulesRefusal(Reason.ALREADY_STARTED)
    context.require_admin(
        unless=context.user == context.game.host, refusal=_("Only the host or an admin can do that.")
    )
    return context.game.options


def _changed(context: AnyContext, options: Options, setting: str, value: str) -> Options:
    group, wanted = context.group, not setting.startswith("no-")
    match setting.removeprefix("no-"):
        case "target" if MIN_TARGET <= number(value) <= MAX_TARGET:
            return options.model_copy(update={"target": number(value)})
        case "pace" if value in list(Pace):
            return options.model_copy(update={"pace": Pace(value)})
        case "rule" if value in rules_for(group.settings):
            return options.with_rule(HouseRule(value), on=wanted)
        case "break" if value in list(Break):
            return options.model_copy(update={"break_length": Break(value)})
        case "write" if value in list(Writing):
            return options.model_copy(update={"writing": Writing(value)})
        case "deck" if value in decks_for(group.settings):
            decks = tuple(
                deck
                for deck in decks_for(group.settings)
                if (wanted if deck == value else deck in options.decks)
            )
            if not decks:
                raise BotRefusal(context.words("A game needs a deck. Turn another on first."))
            return options.model_copy(update={"decks": decks})
    raise RulesRefusal(Reason.UNKNOWN_BUTTON)


def _change_group(context: AnyContext, setting: str, value: str) -> None:
    group = context.group
    match setting:
        case "language" if value in languages():
            group.settings.language = value
        case "strict" | "no-strict":
            group.settings.only_admins_add = setting == "strict"
        case "admins-open" | "no-admins-open":
            group.settings.only_admins_open = setting == "admins-open"
        case "family":
            _make_family_only(context)
        case "no-family":
            group.settings.family_only = False
        case _:
            raise RulesRefusal(Reason.UNKNOWN_BUTTON)


def _make_family_only(context: AnyContext) -> None:
    group = context.group
    if (game := group.live_game) and game.options != game.options.for_family():
        if game.started:
            raise BotRefusal(
                context.words(
                    "The game in progress has 17+ cards or a drinking rule. Finish it, or /endgame, first."
                )
            )
        matches.play(context.uow, group, moves.Configure(game.options.for_family()))
    group.settings.family_only, group.settings.defaults = True, group.settings.defaults.for_family()
