"""Opening a game, taking and leaving seats, and starting."""

from core import moves
from core.refusals import Reason, RulesRefusal
from core.state.game import MIN_SEATS, Game, Status, is_stand_in
from handlers.buttons import private_chat
from handlers.games import matches, people
from handlers.games.cards import deal
from handlers.storage.requests import Command
from handlers.updates.context import AnyContext, BotRefusal, TapContext
from handlers.updates.game_words import read_options
from handlers.views.names import NAMELESS


def new_game(context: AnyContext) -> None:
    request, group = context.request, context.group
    asked_for = request.text if isinstance(request, Command) else ""
    if _show_game_in_progress(context, with_options=bool(asked_for)):
        return
    options = read_options(context.words, group.settings, asked_for)
    matches.open_lobby(context.uow, group, context.user, options, request.origin.topic)
    _ask_for_seat(context)


def rematch(context: TapContext) -> None:
    uow, group = context.uow, context.group
    if _show_game_in_progress(context):
        return
    before = _finished_game(context)
    matches.open_lobby(uow, group, context.user, before.options, context.request.origin.topic)
    match = matches.in_progress(group)
    for seat in [seat for seat in before.seats if seat.present][: match.game.options.seats]:
        if is_stand_in(seat.id):
            matches.play(uow, group, moves.AddStandIn())
        elif seat.name != NAMELESS and people.may_be_seated_again(group, people.look_up(uow, seat.id)):
            people.seat(uow, group, people.by_id(uow, seat.id), seat.name)
    if match.game.is_present(context.user) or len(match.game.seats) < match.game.options.seats:
        _ask_for_seat(context)
    else:
        people.stop_waiting(uow, group, context.user)


def _finished_game(context: TapContext) -> Game:
    group, named = context.group, context.claim.game
    if group.game and group.game.id == named and group.game.ending:
        return group.game
    if finished := context.uow.finished_games.get(group.lane, named):
        return finished.game
    raise BotRefusal(context.words("That game is too long ago. /newgame opens another."))


def join(context: AnyContext) -> None:
    _, already = context.words, context.game.seat(context.user)
    if already and already.status in (Status.ACTIVE, Status.JOINING):
        context.acknowledge(_("{name} is already in.", name=context.names(context.user)))
    elif _ask_for_seat(context):
        context.acknowledge(_seated(context))
    elif not context.tap:
        button = context.game_claim.button(_("✋ Join"), "join")
        context.reply(_("👋 {name}: tap Join, then START", name=context.names(context.user)), ((button,),))


def come_back(context: AnyContext) -> None:
    context.play(moves.ComeBack(context.user))
    context.acknowledge(_seated(context))


def leave(context: AnyContext) -> None:
    _, game, name = context.words, context.game, context.names(context.user)
    if game.is_present(context.user) or context.user not in context.match.waiting:
        context.play(moves.Leave(context.user))
    people.stop_waiting(context.uow, context.group, context.user)
    if game.in_lobby:
        context.acknowledge(_("🚪 {name} left.", name=name))
        return
    context.announce(farewell(context, game))


def farewell(context: AnyContext, before: Game) -> str:
    _, host = context.group_words, (context.group.game or before).host
    heir = (
        " " + _("{name} is now the host.", name=context.names(host)) if host and host != before.host else ""
    )
    return _("🚪 {name} left.", name=context.names(context.user)) + heir


def start(context: AnyContext) -> None:
    _, match, game = context.words, context.match, context.game
    if game.started:
        raise RulesRefusal(Reason.ALREADY_STARTED)
    if not game.is_present(context.user):
        raise RulesRefusal(Reason.NOT_PLAYING)
    if len(game.seats) < MIN_SEATS:
        why = _("The game needs at least {needed} players.", needed=MIN_SEATS)
        context.toast(why)
        offer = (
            context.game_claim.button(_("🤖 Add stand-in"), "add"),
            context.game_claim.button(_("▶️ Start"), "start"),
        )
        context.reply(why + " " + _("A stand-in is a computer player that can fill a seat."), (offer,))
    elif set(match.waiting) - set(match.warned_of):
        match.warned_of = list(match.waiting)
        why = _(
            "Still to tap Join, then START: {names}. Start without them?",
            names=context.names.listed(match.waiting),
        )
        context.toast(why)
        context.reply(why, ((context.game_claim.button(_("▶️ Start anyway"), "start"),),))
    else:
        known = [people.look_up(context.uow, seat.id) for seat in game.seats if not is_stand_in(seat.id)]
        birthdays = {person.id: person.birthday for person in known if person.birthday}
        context.play(moves.Start(context.user, deal(context.uow, context.group, game), birthdays))
        context.toast(_("The game is on! Your turns come in our private chat."))


def add_stand_in(context: AnyContext) -> None:
    _require_a_say(context)
    if context.game.round:
        raise BotRefusal(
            context.words("Stand-ins are added in the lobby, or when the game is short of players.")
        )
    context.play(moves.AddStandIn())
    context.toast(context.words("A stand-in sat down."))


def remove_stand_in(context: AnyContext) -> None:
    _require_a_say(context)
    if context.game.started:
        raise RulesRefusal(Reason.ALREADY_STARTED)
    context.play(moves.RemoveStandIn())
    context.toast(context.words("A stand-in got up."))


def _require_a_say(context: AnyContext) -> None:
    if not context.game.is_present(context.user) and context.user != context.game.host:
        raise RulesRefusal(Reason.NOT_PLAYING)


def _show_game_in_progress(context: AnyContext, *, with_options: bool = False) -> bool:
    match = context.group.live_match
    if match is None or (match.game.in_lobby and match.game.host is None and not match.waiting):
        return False
    _ = context.words
    match.board_copies += 1
    if context.request.origin.topic != match.topic:
        context.acknowledge(_("A game is already on, in another topic."))
    elif with_options and match.game.in_lobby:
        context.reply(_("A lobby is already open. Its host can change the options with /settings."))
    else:
        context.toast(_("A game is already on. Here it is again."))
    return True


def _ask_for_seat(context: AnyContext) -> bool:
    """Seats someone whose private chat is known to work. Anyone else is sent there, and waits for /start."""
    person, name = context.person, context.request.sender.name
    if person.reachable:
        people.seat(context.uow, context.group, person, name)
        return True
    people.keep_waiting(context.uow, context.group, person, name)
    context.open_link(private_chat(context.bot, "join"))
    return False


def _seated(context: AnyContext) -> str:
    _, name, seat = context.words, context.names(context.user), context.game.seat(context.user)
    if seat and seat.status is Status.JOINING:
        return _("✅ {name} is in from the next round.", name=name)
    return _("✅ {name} is in.", name=name)
