"""The reveal. What starts an argument shows at once, and the arithmetic waits in a quote."""

from collections import defaultdict
from collections.abc import Iterable

from core.state.game import Status
from core.state.reveal import Reveal, Verdict
from core.state.round import Side
from handlers.views import arguments, points, times, voting
from handlers.views.game_view import GameView
from handlers.views.options import rule_name
from handlers.views.screen import Screen
from handlers.views.text import expandable, lines, paragraphs
from handlers.views.words import Words
from infra.telegram.messages import Keyboard


def reveal_key(game: str, number: int) -> str:
    return f"{game}:{number}:reveal"


def games_with_reveals(keys: Iterable[str]) -> set[str]:
    return {key.partition(":")[0] for key in keys if key.endswith(":reveal")}


def announcement(view: GameView, reveal: Reveal) -> Screen:
    """The outbox sends it. It is a screen only until it has lost its button."""
    _, buttons = view.words, next_round(view.words, view, reveal)
    heading = _("🎭 <b>Round {number}</b> · The votes are in", number=reveal.number)
    text = paragraphs(heading, body(_, view, reveal, in_break=bool(buttons)))
    key = reveal_key(view.game.id, reveal.number)
    return Screen(view.chat, key, text, buttons, send=False, final=not buttons, keep=True)


def next_round(_: Words, view: GameView, reveal: Reveal) -> Keyboard:
    """During the break after this reveal."""
    if not (view.game.break_until and reveal.number == view.game.rounds_played):
        return ()
    return ((view.claim(reveal.number).button(_("▶️ Next round"), "next", style="primary"),),)


def body(_: Words, view: GameView, reveal: Reveal, *, in_break: bool) -> str:
    away = view.names.listed(reveal.went_away)
    details = paragraphs(
        points.arithmetic(_, view, reveal), voting.questions(_, view, reveal.number, reveal.judge)
    )
    return paragraphs(
        _side(_, view, reveal, "A"),
        lines(_side(_, view, reveal, "B"), _audience(_, view, reveal)),
        lines(_verdict(_, view, reveal), f"🗣 {arguments.opener(_, view, reveal)}", _drinks(_, view, reveal)),
        lines(
            _standings(_, view, reveal),
            away and _("💤 Away after two silent rounds: {names}", names=away),
            _up_next(_, view, reveal, in_break=in_break),
            expandable(details),
        ),
    )


def _side(_: Words, view: GameView, reveal: Reveal, side: Side) -> str:
    voters = reveal.voters(side)
    if not voters:
        return lines(view.side(side, reveal.cards(side)), _("▫️ Nobody"))
    bar = voting.bar(side, len(voters), most=max(len(reveal.voters("A")), len(reveal.voters("B"))))
    names = ", ".join(
        view.names(seat)
        + ("\u00a0(🔥×2)" if reveal.votes[seat].doubled else "\u00a0⚖️" if seat == reveal.judge else "")
        for seat in voters
    )
    return lines(view.side(side, reveal.cards(side)), f"{bar} · {names}")


def _audience(_: Words, view: GameView, reveal: Reveal) -> str | None:
    for_a, for_b = view.audience(reveal.number)
    return _("👥 Audience: {for_a} for A, {for_b} for B", for_a=for_a, for_b=for_b) if for_a + for_b else None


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
        _("🏁 First to {target}: {standings}", target=target, standings="\u00a0· ".join(entries)),
        _("The lead is shared, so play goes on!") if shared else None,
    )


def _last_round(view: GameView) -> int | None:
    return view.game.rounds_played if view.game.winner is not None else None


def _up_next(_: Words, view: GameView, reveal: Reveal, *, in_break: bool) -> str | None:
    game = view.game
    if reveal.number != game.rounds_played or game.next_judge is None:
        return None
    name = view.names(game.next_judge)
    if in_break and game.break_until and not game.paused_at:
        return _("👉 {name} judges next, {when}", name=name, when=times.countdown(_, game.break_until))
    return _("👉 {name} judges next", name=name)
