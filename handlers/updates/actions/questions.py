"""Asking the judge and answering: by command, by the ballot's button, and by reply."""

from collections.abc import Iterator
from functools import partial

from core import moves
from core.play import turns
from core.refusals import Reason, RulesRefusal
from core.state.game import Game
from core.state.round import Voting
from handlers.games import matches, people
from handlers.games.drawing import game_view
from handlers.storage.chats import Group, Prompt
from handlers.storage.questions import Exchange
from handlers.storage.requests import Command
from handlers.updates.choosing import among
from handlers.updates.context import AnyContext, BotRefusal, CommandContext, TextContext
from handlers.updates.deferring import ask_which_game
from handlers.views.text import one_line, paragraphs, plain
from handlers.views.turns import question_text
from handlers.views.words import Words, languages, words


def could_ask(game: Game, user: int) -> bool:
    return game.round is not None and isinstance(game.round.phase, Voting) and user in game.pickers()


def could_answer(game: Game, user: int) -> bool:
    if game.round is None or not isinstance(game.round.phase, Voting):
        return False
    return user == game.round.judge and not all(question.answered for question in game.round.phase.questions)


def prompt(context: AnyContext) -> None:
    _, game, group, number = context.words, context.game, context.group, _round(context)
    turns.may_ask(game, context.user, number)
    if not context.private:
        raise BotRefusal(_("Put your question after the command: <code>/ask For how long?</code>"))
    context.person.prompt = Prompt(group=group.id, game=game.id, round=number)
    text = _(
        "✍️ What do you want to ask the judge? Reply in up to {limit} characters.",
        limit=turns.MAX_QUESTION_LENGTH,
    )
    context.reply(paragraphs(game_view(context.uow, group, game).heading(_, number), text), prompt=True)


def ask(context: CommandContext) -> None:
    if not context.request.text:
        prompt(context)
        return
    number = _round(context)
    context.play(moves.Ask(context.user, number, context.request.text))
    _exchanges(context, number).append(Exchange(asker=context.user, question=context.request.text))
    if context.private:
        context.person.prompt = None
        context.acknowledge(context.words("✅ Asked. The answer will show on your ballot."))


def answer(context: CommandContext, question: int | None = None) -> None:
    _, number, text = context.words, _round(context), context.request.text
    if question is None:
        question = turns.open_questions(context.game, context.user, number)[0]
    if not text:
        raise BotRefusal(_("Put your answer after the command: <code>/answer For ever</code>"))
    context.play(moves.AnswerQuestion(context.user, number, question, text))
    _exchanges(context, number)[question].answer = text
    if context.private:
        context.acknowledge(_("✅ Your answer is on every ballot."))


def spoke(context: TextContext) -> None:
    """Plain text in private. A reply is matched by what it quotes, so that any copy of a message will do."""
    _, request = context.words, context.request
    playing = people.playing_in(context.uow, context.person) if request.text else []
    judging = [group for group in playing if could_answer(_game(group), context.user)]
    picking = [group for group in playing if could_ask(_game(group), context.user)]
    if request.text and request.quote and request.quote.text:
        quoted = [(group, place) for group in judging for place in _quoted_questions(context, group)]
        judging = list({group.id: group for group, __ in quoted}.values())
        picking = [group for group in picking if _quotes_round(context, group)]
        if len(judging) == 1 and not picking:
            among(_as_command(context, "answer"), judging, partial(answer, question=quoted[0][1]))
            return
        if not judging and not picking:
            raise BotRefusal(_("That message is not waiting for a reply. /hand shows your turn."))
    else:
        picking = [group for group in picking if context.person.prompt == _prompt_of(group)]

    if picking:
        among(_as_command(context, "ask"), picking, ask)
    elif judging:
        # Only a reply is surely an answer. Anything else is not shown to the group without asking.
        ask_which_game(
            _as_command(context, "answer"), judging, _("To send that as your answer, tap its group.")
        )
    else:
        raise BotRefusal(_("We play with buttons. /hand shows your turn, and /help the rest."))


def _as_command(context: TextContext, name: str) -> CommandContext:
    return context.continue_as(Command(name=name, **dict(context.request) | {"kind": "command"}))


def _game(group: Group) -> Game:
    return matches.in_progress(group).game


def _round(context: AnyContext) -> int:
    if not context.game.started:
        raise RulesRefusal(Reason.NOT_STARTED)
    return context.claim.round or _current(context.game)


def _current(game: Game) -> int:
    return game.round.number if game.round else 0


def _prompt_of(group: Group) -> Prompt:
    return Prompt(group=group.id, game=_game(group).id, round=_current(_game(group)))


def _exchanges(context: AnyContext, number: int) -> list[Exchange]:
    return context.uow.questions.edit(context.group.lane, context.game.id, number).exchanges


def _quotes(context: TextContext, opening: str) -> bool:
    quote = context.request.quote
    return quote is not None and f"{quote.text} ".startswith(one_line(plain(opening)) + " ")


def _every_language() -> Iterator[Words]:
    """They may have changed language since the message that they quote."""
    return map(words, languages())


def _quotes_round(context: TextContext, group: Group) -> bool:
    view = game_view(context.uow, group, _game(group))
    return any(_quotes(context, view.heading(_, _current(_game(group)))) for _ in _every_language())


def _quoted_questions(context: TextContext, group: Group) -> list[int]:
    """The open questions that the quoted message could be, oldest first."""
    view, number = game_view(context.uow, group, _game(group)), _current(_game(group))
    return [
        place
        for place in turns.open_questions(_game(group), context.user, number)
        if any(_quotes(context, question_text(_, view, number, place)) for _ in _every_language())
    ]
