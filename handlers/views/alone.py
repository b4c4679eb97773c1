"""One dilemma after another, in private."""

from core.state.round import Side
from handlers.buttons import NO_GAME
from handlers.storage.polls import Dilemma, Result
from handlers.views import dilemmas
from handlers.views.inline import share_query
from handlers.views.settings import ticked
from handlers.views.text import lines, paragraphs
from handlers.views.words import Words
from infra.telegram.messages import Button, Message

VERB = "alone"
FEW = 5


def which_cards(_: Words, adult: bool | None) -> Message:
    text = lines(
        _("☠️ Which cards would you like?"),
        _("<b>Family</b> suits all ages. <b>17+</b> is embarrassing, disgusting and a little risqué."),
    )
    family = NO_GAME.button(ticked(_("Family"), adult is False), VERB, "family")
    return Message(text, ((family, NO_GAME.button(ticked("17+", adult is True), VERB, "adult")),))


def asked(_: Words, pair: int) -> Message:
    return Message(dilemmas.question(_, Dilemma(pair=pair)), (dilemmas.vote_buttons(VERB, pair),))


def answered(
    _: Words,
    pair: int,
    side: Side,
    result: Result,
    record: tuple[int, int] | None,
    bot: str,
    *,
    counted: bool,
) -> Message:
    """`record` is how often they have sided with the majority, and out of how many."""
    total = sum(result.votes.values())
    share_of_a = round(100 * result.votes["A"] / max(total, 1))
    shares: dict[Side, str] = {"A": f"{share_of_a}%", "B": f"{100 - share_of_a}%"}
    if total < 2:
        how_many = _("Nobody else has answered this one yet. Share it, and find out!")
    elif total < FEW:
        how_many = _("Only {count} people have answered this one so far.", count=total)
    else:
        how_many = _.plural("{count} person has answered it.", "{count} people have answered it.", total)
    siding = record and _(
        "📊 You have sided with the majority {agreed} times out of {compared}.",
        agreed=record[0],
        compared=record[1],
    )
    picked = (
        _("You picked <b>{side}</b>.", side=side)
        if counted
        else _("You have met this one before, and your first answer is the one that counts.")
    )
    text = paragraphs(
        dilemmas.outcome(_, Dilemma(pair=pair), result, shares if total >= FEW else None),
        lines(f"{picked} {how_many}", siding),
    )
    onward = NO_GAME.button(_("▶️ Next"), VERB, f"{pair}.next", style="primary")
    # The bottom row is where A and B were. A link there would open on the second half of a double tap.
    links = _share(_, share_query(pair)), dilemmas.add_me(_, bot)
    return Message(text, (links, (NO_GAME.button(_("⚙️ Change cards"), VERB, "cards"), onward)))


def their_own(_: Words, dilemma: Dilemma, query: str) -> Message:
    text = paragraphs(
        dilemmas.question(_, dilemma), _("Share it with a friend or a group, and see what they pick.")
    )
    return Message(text, ((_share(_, query),),))


def _share(_: Words, query: str) -> Button:
    return Button(_("📤 Share"), share=query)
