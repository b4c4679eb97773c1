"""The names and descriptions of decks, paces and house rules."""

from core.decks.catalogue import CUSTOM, DECKS, FRIENDS, is_adult
from core.state.options import DRINKING_RULES, LIMITS, Break, HouseRule, Options, Pace, Writing
from handlers.storage.settings import GroupSettings
from handlers.views.text import lines
from handlers.views.times import duration, game_length
from handlers.views.words import Words, later

RULES = {
    HouseRule.ODDS_FOR_EVEN: (
        later("Odds for Even"),
        later("With an odd number of voters the judge votes too, but earns no point for the vote."),
    ),
    HouseRule.SUPER_JUDGE: (
        later("Super Judge"),
        later("On a split the judge gets 1 point for each voter in the minority."),
    ),
    HouseRule.TWO_FOR_ONE: (
        later("Two-for-One"),
        later("Everyone plays two cards at a time, and the vote is pair against pair."),
    ),
    HouseRule.LUCKY_DRAW: (later("Lucky Draw"), later("Card A always comes from the top of the deck.")),
    HouseRule.ONE_SHOT: (
        later("One Shot"),
        later("A voter who alone disagrees with all the others drinks."),
    ),
    HouseRule.DRINK_UP: (later("Drink Up"), later("Whoever earns no point in a round drinks.")),
}

PACES = {
    Pace.FAST: later("Fast"),
    Pace.NORMAL: later("Normal"),
    Pace.RELAXED: later("Relaxed"),
    Pace.SLOW: later("Slow"),
    Pace.UNTIMED: later("Untimed"),
}

BREAKS = {Break.OFF: later("No break"), Break.SHORT: later("Short break"), Break.MINUTE: later("A minute")}

WRITING = {
    Writing.NONE: later("No writing"),
    Writing.GAME: later("One a game"),
    Writing.ROUND: later("One a round"),
}

_DECKS = {
    "classic": later("Classic"),
    "family": later("Family"),
    "party": later("Party"),
    FRIENDS: later("Friends"),
    CUSTOM: later("Custom"),
}
_ABOUT = {
    "classic": later("embarrassing and disgusting, for ages 17+"),
    "family": later("for ages 8 and up"),
    "party": later("nights out, for ages 17+ and up to 24 players"),
    FRIENDS: later("about the people at the table"),
    CUSTOM: later("your own cards, from /addcard"),
}


def decks_for(settings: GroupSettings) -> list[str]:
    return [deck for deck in (*DECKS, CUSTOM) if not (settings.family_only and is_adult(deck))]


def rules_for(settings: GroupSettings) -> list[HouseRule]:
    return [rule for rule in HouseRule if not (settings.family_only and rule in DRINKING_RULES)]


def deck_name(_: Words, deck: str) -> str:
    return _(_DECKS.get(deck, deck.capitalize()))


def rule_name(_: Words, rule: HouseRule) -> str:
    return _(RULES[rule][0])


def explain(_: Words, rule: HouseRule) -> str:
    return f"<b>{rule_name(_, rule)}</b>: {_(RULES[rule][1])}"


def the_break(_: Words, options: Options) -> str:
    if not options.break_seconds:
        return _("🗣 No break after a reveal")
    return _("🗣 {duration} to argue after each reveal", duration=duration(_, options.break_seconds))


def length(_: Words, options: Options) -> str:
    return _("🏁 First to {target} points: {length}", target=options.target, length=game_length(_, options))


def pace(_: Words, options: Options) -> str:
    name = _(PACES[options.pace])
    if (limits := LIMITS.get(options.pace)) is None:
        return f"⏳ {name}"
    card, vote = duration(_, limits.card), duration(_, limits.vote)
    return "⏳ " + _("{pace}: {card} a card, {vote} to vote", pace=name, card=card, vote=vote)


def decks(_: Words, options: Options, own_cards: int) -> str:
    built_in = " + ".join(deck_name(_, deck) for deck in options.decks if deck != CUSTOM)
    own = _.plural("{count} card of your own", "{count} cards of your own", own_cards)
    if not built_in:
        return f"🃏 {own} ({_('not rated')})"
    named = f"🃏 {built_in} ({_('ages 17+') if options.adult else _('all ages')})"
    if not own_cards:
        return named
    return (
        f"{named} + {own} ({_('not rated')})"
        if CUSTOM in options.decks
        else lines(named, _("Your own cards are left out."))
    )


def explain_deck(_: Words, deck: str) -> str | None:
    return f"<b>{deck_name(_, deck)}</b>: {_(_ABOUT[deck])}" if deck in _ABOUT else None


def writing(_: Words, options: Options, settings: GroupSettings) -> str | None:
    if not settings.allow_writing or options.written_cards is Writing.NONE:
        return None
    if options.written_cards is Writing.GAME:
        return _("✍️ Each player may write one card a game")
    return _("✍️ Each player may write one card a round")


def summary(_: Words, options: Options, settings: GroupSettings, own_cards: int) -> str:
    rules = ", ".join(rule_name(_, rule) for rule in options.rules)
    return lines(
        length(_, options),
        pace(_, options),
        None if options.break_length is Break.SHORT else the_break(_, options),
        decks(_, options, own_cards),
        writing(_, options, settings),
        rules and f"🏠 {rules}",
    )
