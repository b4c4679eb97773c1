"""The reveal. People with the same fate share a line, so that it reads as well with 16 as with 3."""

from collections import defaultdict

from core.state.game import Status
from core.state.options import HouseRule
from core.state.reveal import Reveal, Verdict, Why
from core.state.round import Side
from handlers.views.game_view import GameView
from handlers.views.options import RULES, rule_name
from handlers.views.text import lines, paragraphs, signed
from handlers.views.words import Words, later

BAR = 8
"""The most squares in a side's bar, which then fits one line of a phone."""
SQUARES: dict[Side, str] = {"A": "🟪", "B": "🟩"}
LISTED_STANDINGS = 6

REASONS = {
    Why.CARD_B: later("card B"),
    Why.MAJORITY: later("majority"),
    Why.DOUBLEDOWN: later("Doubledown"),
    Why.TIE: later("judged a tie"),
    Why.UNANIMOUS: later("judged a unanimous vote"),
    Why.SUPER_JUDGE: RULES[HouseRule.SUPER_JUDGE][0],
}


def announcement(view: GameView, reveal: Reveal) -> str:
    _ = view.words
    heading = _("🎭 <b>Round {number}</b> · The votes are in", number=reveal.number)
    return paragraphs(heading, body(_, view, reveal))


def body(_: Words, view: GameView, reveal: Reveal) -> str:
    away = view.names.listed(reveal.went_away)
    return paragraphs(
        _side(_, view, reveal, "A"),
        lines(_side(_, view, reveal, "B"), _credit(_, view, reveal)),
        lines(_verdict(_, view, reveal), _points(_, view, reveal)),
        lines(_drinks(_, view, reveal), away and _("💤 Away after two silent rounds: {names}", names=away)),
        _standings(_, view, reveal),
    )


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


def _side(_: Words, view: GameView, reveal: Reveal, side: Side) -> str:
    voters = reveal.voters(side)
    if not voters:
        return lines(view.side(side, reveal.cards(side)), _("▫️ Nobody"))
    most = max(len(reveal.voters("A")), len(reveal.voters("B")), BAR)
    bar = f"{SQUARES[side] * max(1, round(len(voters) * BAR / most))} <b>{len(voters)}</b>"
    names = ", ".join(
        view.names(seat)
        + ("\u00a0(🔥×2)" if reveal.votes[seat].doubled else "\u00a0⚖️" if seat == reveal.judge else "")
        for seat in voters
    )
    return lines(
        view.side(side, reveal.cards(side)), f"{bar} · {names}" if len(voters) <= 2 else f"{bar}\n{names}"
    )


def _credit(_: Words, view: GameView, reveal: Reveal) -> str:
    owners = dict.fromkeys(candidate.owner for candidate in reveal.b)
    if not any(owners):
        return _("🃏 B came from the deck")
    names = ", ".join(_("the deck") if owner is None else view.names(owner) for owner in owners)
    return _("🃏 B was handed in by {names}", names=names)


def _verdict(_: Words, view: GameView, reveal: Reveal) -> str:
    for_a, for_b = len(reveal.voters("A")), len(reveal.voters("B"))
    side, judge = "A" if for_a > for_b else "B", view.names(reveal.judge)
    match reveal.result.verdict:
        case Verdict.TIE:
            return _("⚖️ <b>A tie!</b> {judge} built the perfect dilemma.", judge=judge)
        case Verdict.UNANIMOUS:
            return _("🙌 <b>Unanimous for {side}.</b> Too easy, {judge}!", side=side, judge=judge)
        case Verdict.SPLIT:
            high, low = max(for_a, for_b), min(for_a, for_b)
            return _("⚔️ <b>A split:</b> {side} takes it, {high} to {low}.", side=side, high=high, low=low)
        case Verdict.VOID:
            return _("🦗 <b>Too few votes:</b> this one is void.")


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


def _drinks(_: Words, view: GameView, reveal: Reveal) -> str:
    drinkers = defaultdict(list)
    for drink in reveal.result.drinks:
        drinkers[drink.rule].append(drink.seat)
    return lines(
        *(
            _(
                "🥤 Who drinks for {rule}: {names}",
                rule=rule_name(_, rule),
                names=view.names.listed(seats),
            )
            for rule, seats in drinkers.items()
        )
    )


def _standings(_: Words, view: GameView, reveal: Reveal) -> str:
    target = view.game.options.target
    totals = {
        seat: reveal.totals.get(seat.id, seat.score)
        for seat in view.game.seats
        if seat.id in reveal.totals or not seat.present
    }
    ranked = sorted(totals, key=lambda seat: (not seat.present, -totals[seat]))
    # A no-break space keeps each total with its name when the line wraps.
    entries = [f"{view.name_and_state(_, seat)}\u00a0<b>{totals[seat]}</b>" for seat in ranked]
    best = [totals[seat] for seat in ranked if seat.status is Status.ACTIVE][:2]
    shared = len(best) == 2 and best[0] == best[1] >= target and reveal.number != _last_round(view)
    return lines(
        _("🏁 <b>Standings</b> · first to {target}", target=target),
        ("\n" if len(entries) <= LISTED_STANDINGS else "\u00a0· ").join(entries),
        _("The lead is shared, so play goes on!") if shared else None,
    )


def _last_round(view: GameView) -> int | None:
    return view.game.rounds_played if view.game.winner is not None else None
