"""The names and descriptions of decks, paces and house rules."""

from core.decks.catalogue import CUSTOM, DECKS, is_adult
from core.state.options import DRINKING_RULES, LIMITS, HouseRule, Options, Pace
from handlers.storage.settings import GroupSettings
from handlers.views.text import lines
from handlers.views.words import Words, later

RULES = {
    HouseRule.ODDS_FOR_EVEN: (
        later("Odds for Even"),
        later("With an odd number of pickers the judge votes too, but earns no point for the vote."),
    ),
    HouseRule.SUPER_JUDGE: (
        later("Super Judge"),
        later("On a split the judge gets 1 point for each picker in the minority."),
    ),
    HouseRule.TWO_FOR_ONE: (
        later("Two-for-One"),
        later("Everyone plays two cards at a time, and the vote is pair against pair."),
    ),
    HouseRule.LUCKY_DRAW: (later("Lucky Draw"), later("Card A always comes from the top of the deck.")),
    HouseRule.ONE_SHOT: (
        later("One Shot"),
        later("A picker who alone disagrees with all the others drinks."),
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

_DECKS = {
    "classic": later("Classic"),
    "family": later("Family"),
    "party": later("Party"),
    CUSTOM: later("Custom"),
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


def duration(_: Words, seconds: int) -> str:
    """Rounded down, once there are two or more of the larger unit."""
    if seconds >= 2 * 3600:
        return _("{hours} h", hours=seconds // 3600)
    if seconds >= 2 * 60:
        return _("{minutes} min", minutes=seconds // 60)
    return _("{seconds} s", seconds=seconds)


def summary(_: Words, options: Options) -> str:
    pace = _(PACES[options.pace])
    if limits := LIMITS.get(options.pace):
        card, vote = duration(_, limits.card), duration(_, limits.vote)
        pace = _("{pace}: {card} a card, {vote} to vote", pace=pace, card=card, vote=vote)
    if options.adult:
        rating = _("ages 17+")
    else:
        rating = _("your own cards are not rated") if CUSTOM in options.decks else _("all ages")
    rules = ", ".join(rule_name(_, rule) for rule in options.rules)
    return lines(
        _("🏁 First to {target} points", target=options.target),
        f"⏳ {pace}",
        f"🃏 {' + '.join(deck_name(_, deck) for deck in options.decks)} ({rating})",
        rules and f"🏠 {rules}",
    )
