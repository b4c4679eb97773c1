"""A round's arithmetic. People with the same fate share a line, so that it is short with 16 too."""

from collections import defaultdict

from core.decks.ids import is_written
from core.state.options import HouseRule
from core.state.reveal import Reveal, Verdict, Why
from handlers.views.game_view import GameView
from handlers.views.options import RULES, rule_name
from handlers.views.text import lines, signed
from handlers.views.words import Words, later

REASONS = {
    Why.CARD_B: later("card B"),
    Why.MAJORITY: later("majority"),
    Why.DOUBLEDOWN: later("Doubledown"),
    Why.TIE: later("judged a tie"),
    Why.UNANIMOUS: later("judged a unanimous vote"),
    Why.SUPER_JUDGE: RULES[HouseRule.SUPER_JUDGE][0],
}


def arithmetic(_: Words, view: GameView, reveal: Reveal) -> str:
    return lines(_credit(_, view, reveal), _points(_, view, reveal))


def recap(_: Words, reveal: Reveal | None, seat: int) -> str | None:
    """One line on how the last round ended for a player."""
    if reveal is None or seat not in _took_part(reveal):
        return None
    return _(
        "<i>Last round: {points} ({why}). You have {total}.</i>",
        points=signed(reveal.result.points_of(seat)),
        why=_why(_, reveal, seat),
        total=reveal.totals.get(seat, 0),
    )


def _credit(_: Words, view: GameView, reveal: Reveal) -> str:
    owners = dict.fromkeys(candidate.owner for candidate in reveal.b)
    if not any(owners):
        return _("🃏 B came from the deck")
    names = ", ".join(_("the deck") if owner is None else view.names(owner) for owner in owners)
    writers = [each.owner for each in reveal.b if each.owner is not None and is_written(each.card)]
    if len(writers) == len(reveal.b):
        return _("✍️ B was written by {names}", names=names)
    written = _("✍️ {names} wrote their own", names=view.names.listed(writers)) if writers else None
    return lines(_("🃏 B was handed in by {names}", names=names), written)


def _took_part(reveal: Reveal) -> list[int]:
    scorers = [points.seat for points in reveal.result.points]
    return list(dict.fromkeys([*reveal.votes, *reveal.abstained, *scorers, reveal.judge]))


def _why(_: Words, reveal: Reveal, seat: int) -> str:
    earned: dict[Why, int] = defaultdict(int)
    for points in reveal.result.points:
        if points.seat == seat:
            earned[points.why] += points.amount
    reasons = [
        _(REASONS[why]) + (f"\u00a0{signed(amount)}" if len(earned) > 1 else "")
        for why, amount in earned.items()
    ]
    if earned.keys() <= {Why.CARD_B}:
        reasons.append(_no_point(_, reveal, seat))
    if seat == reveal.judge and seat in reveal.votes:
        reasons.append(_("voted under {rule}", rule=rule_name(_, HouseRule.ODDS_FOR_EVEN)))
    if seat in reveal.result.lost_doubledowns:
        reasons.append(_("Doubledown lost"))
    return ", ".join(reasons)


def _no_point(_: Words, reveal: Reveal, seat: int) -> str:
    if seat == reveal.judge:
        return _("judge")
    if seat not in reveal.votes:
        return _("no vote")
    return {Verdict.TIE: _("tie"), Verdict.VOID: _("void vote")}.get(reveal.result.verdict, _("minority"))


def _points(_: Words, view: GameView, reveal: Reveal) -> str:
    fates = defaultdict(list)
    for seat in _took_part(reveal):
        fates[reveal.result.points_of(seat), _why(_, reveal, seat)].append(seat)
    ranked = sorted(fates.items(), key=lambda fate: -fate[0][0])
    return lines(
        *(
            f"<b>{signed(points)}</b> {view.names.listed(seats)} · <i>{why}</i>"
            for (points, why), seats in ranked
        )
    )
