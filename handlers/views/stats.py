"""/stats, for a group and for a person."""

from collections.abc import Callable, Sequence

from core.decks.ids import PLAYER
from handlers.storage.decks import CardKey
from handlers.storage.stats import Standing, Stats, Tastes
from handlers.views.names import Names
from handlers.views.text import lines, numbered, paragraphs, typed
from handlers.views.words import Words

LEADERS = 10
EXAMPLES = 3
FEWEST_VOTES = 2


def for_group(
    _: Words, stats: Stats, tastes: Tastes, names: Names, text_of: Callable[[CardKey], str | None]
) -> str:
    """`text_of` gives None for a card that this group should no longer be shown."""
    if not stats.games:
        return _("📊 No game has been finished here yet. /newgame opens one.")
    leaders = sorted(stats.people.items(), key=lambda entry: (-entry[1].wins, -entry[1].points))[:LEADERS]

    def side(keys: Sequence[CardKey]) -> str:
        return " + ".join(typed((text_of(key) or "").replace(PLAYER, _("a friend"))) for key in keys)

    def votes(count: int) -> str:
        return _.plural("<b>{count} vote</b>", "<b>{count} votes</b>", count)

    unlisted = len(stats.people) - len(leaders)
    dilemmas = [
        f"{side(dilemma.a)}: {votes(dilemma.for_a)}\n{side(dilemma.b)}: {votes(dilemma.for_b)}"
        for dilemma in stats.dilemmas
        if all(map(text_of, dilemma.a + dilemma.b))
    ][:EXAMPLES]
    # One vote for and one against are added, so that nine of ten outranks two of two.
    by_dread = sorted(tastes.cards.items(), key=lambda entry: -(entry[1].shunned + 1) / (entry[1].votes + 2))
    dreaded = [
        _(
            "{card} (avoided in {shunned} of {votes} votes)",
            card=side([key]),
            shunned=taste.shunned,
            votes=taste.votes,
        )
        for key, taste in by_dread
        if taste.votes >= FEWEST_VOTES and taste.shunned * 2 > taste.votes and text_of(key)
    ][:EXAMPLES]
    return paragraphs(
        lines(
            _.plural(
                "📊 <b>Leaderboard</b> after {count} game",
                "📊 <b>Leaderboard</b> after {count} games",
                stats.games,
            ),
            numbered(f"{names(user)}: {_record(_, standing)}" for user, standing in leaders),
            _.plural("…and {count} more player", "…and {count} more players", unlisted) if unlisted else None,
        ),
        lines(_("⚖️ <b>Closest dilemmas</b>"), paragraphs(*dilemmas)) if dilemmas else None,
        lines(_("😱 <b>Most dreaded cards</b>"), numbered(dreaded)) if dreaded else None,
    )


def for_person(_: Words, records: Sequence[tuple[str, Standing]]) -> str:
    """Each record comes with its group's title."""
    if not records:
        return _("📊 You have no finished game on record.")
    overall = Standing(
        name="",
        games=sum(standing.games for __, standing in records),
        wins=sum(standing.wins for __, standing in records),
        points=sum(standing.points for __, standing in records),
    )
    return paragraphs(
        lines(_("📊 <b>Your record</b>"), _record(_, overall) if len(records) > 1 else None),
        lines(*(f"{title}: {_record(_, standing)}" for title, standing in records)),
    )


def _record(_: Words, standing: Standing) -> str:
    won = _("won {wins} of {games}", wins=standing.wins, games=standing.games)
    return f"{won}, {_.plural('{count} point', '{count} points', standing.points)}"
