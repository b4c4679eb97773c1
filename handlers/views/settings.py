"""The settings panel. Each button states the value that it sets."""

from core.state.options import Options, Pace
from handlers.buttons import Claim
from handlers.storage.settings import GroupSettings
from handlers.views import options as named
from handlers.views.text import lines, paragraphs, rows
from handlers.views.words import Words, languages, words
from infra.telegram.messages import Button, Keyboard, Message

TARGETS = (5, 10, 15, 20, 30)
LOBBY, DEFAULTS = "lobby", "group"


def ticked(label: str, on: bool) -> str:
    return f"✅ {label}" if on else label


def summary(_: Words, scope: str, options: Options) -> str:
    heading = _("⚙️ <b>Settings for this game</b>") if scope == LOBBY else _("⚙️ <b>The group's defaults</b>")
    return paragraphs(
        heading, named.summary(_, options), lines(*(named.explain(_, rule) for rule in options.rules))
    )


def panel(_: Words, claim: Claim, settings: GroupSettings, scope: str, options: Options) -> Message:
    """The claim names a game only while its lobby is open."""

    def choice(label: str, on: bool, setting: str, value: object) -> Button:
        return claim.button(ticked(label, on), "set", f"{scope}.{setting}.{value}")

    def switch(label: str, on: bool, setting: str, value: object = "") -> Button:
        return choice(label, on, f"no-{setting}" if on else setting, value)

    targets = sorted({*TARGETS, options.target})
    buttons: Keyboard = (
        tuple(choice(str(target), target == options.target, "target", target) for target in targets),
        *rows([choice(_(named.PACES[pace]), pace is options.pace, "pace", pace) for pace in Pace], 3),
        *rows(
            [
                switch(named.deck_name(_, deck), deck in options.decks, "deck", deck)
                for deck in named.decks_for(settings)
            ],
            2,
        ),
        *rows(
            [
                switch(named.rule_name(_, rule), rule in options.rules, "rule", rule)
                for rule in named.rules_for(settings)
            ],
            2,
        ),
    )
    last = [claim.button(_("👌 Done"), "set", f"{scope}.done.")]
    if scope == DEFAULTS:
        spoken = [
            choice(words(code).language_name, code == settings.language, "language", code)
            for code in languages()
        ]
        buttons += (
            *rows(spoken, 3),
            (switch(_("Family-only"), settings.family_only, "family"),),
            (switch(_("Only admins add cards"), settings.only_admins_add, "strict"),),
        )
    if scope == LOBBY:
        last.insert(0, claim.button(_("👥 Group defaults"), "set", f"{DEFAULTS}.show."))
    elif claim.game:
        last.insert(0, claim.button(_("🎲 This game"), "set", f"{LOBBY}.show."))
    return Message(summary(_, scope, options), (*buttons, tuple(last)))
