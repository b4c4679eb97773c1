"""/daily, for an admin."""

from core.refusals import Reason, RulesRefusal
from handlers.games.dilemmas import daily
from handlers.updates.context import AnyContext, BotRefusal, TapContext, number
from handlers.views import daily as pages


def show(context: AnyContext) -> None:
    _require_admin(context)
    group = context.group
    context.show(pages.hours(context.words, group.daily, adult=group.settings.defaults.adult))


def choose(context: TapContext) -> None:
    _, uow, group = context.words, context.uow, context.group
    first, __, place = context.request.argument.partition(".")
    _require_admin(context)
    if not first:
        show(context)
    elif first == "stop":
        if group.daily and place != pages.setting(group.daily):
            raise BotRefusal(_("The daily dilemma has been changed since. /daily shows it."))
        daily.stop(uow, group)
        context.show(pages.stopped(_))
    elif (hour := number(first)) not in range(24):
        raise RulesRefusal(Reason.UNKNOWN_BUTTON)
    elif not place:
        context.show(pages.regions(_, hour, group.daily))
    elif place in pages.REGIONS:
        context.show(pages.cities(_, hour, place, uow.now))
    elif zone := pages.zone_of(place):
        context.show(pages.started(_, daily.start(uow, group, hour, zone, context.request.origin.topic)))
    else:
        raise RulesRefusal(Reason.UNKNOWN_BUTTON)


def _require_admin(context: AnyContext) -> None:
    context.require_admin(
        refusal=context.words("Only an admin can set the daily dilemma. /poison asks one now.")
    )
