"""/daily: an hour, a part of the world, and a city whose clocks are the group's."""

from datetime import datetime
from math import ceil
from zoneinfo import ZoneInfo

from handlers.buttons import NO_GAME
from handlers.storage.polls import Daily
from handlers.views import times
from handlers.views.settings import ticked
from handlers.views.text import lines, paragraphs, rows
from handlers.views.words import Words, later
from infra.telegram.messages import Button, Message

VERB = "daily"

REGIONS = {
    "Africa": later("Africa"),
    "America": later("The Americas"),
    "Asia": later("Asia and the Middle East"),
    "Europe": later("Europe"),
    "Pacific": later("Australia and the Pacific"),
}
ZONES = {
    "Africa": """Atlantic/Cape_Verde Africa/Accra Africa/Casablanca Africa/Lagos Africa/Cairo
        Africa/Johannesburg Africa/Nairobi Indian/Mauritius""",
    "America": """America/Anchorage America/Los_Angeles America/Phoenix America/Denver America/Mexico_City
        America/Chicago America/Bogota America/New_York America/Havana America/Caracas America/Halifax
        America/Santiago America/St_Johns America/Sao_Paulo America/Argentina/Buenos_Aires America/Nuuk""",
    "Asia": """Asia/Jerusalem Asia/Beirut Asia/Riyadh Asia/Tehran Asia/Dubai Asia/Kabul Asia/Tashkent
        Asia/Yekaterinburg Asia/Kolkata Asia/Kathmandu Asia/Dhaka Asia/Yangon Asia/Phnom_Penh Asia/Jakarta
        Asia/Singapore Asia/Manila Asia/Tokyo Asia/Vladivostok""",
    "Europe": """Atlantic/Azores Atlantic/Reykjavik Europe/London Europe/Lisbon Europe/Berlin Europe/Paris
        Europe/Madrid Europe/Rome Europe/Kaliningrad Europe/Kyiv Europe/Athens Europe/Istanbul Europe/Moscow
        Europe/Samara""",
    "Pacific": """Australia/Perth Australia/Darwin Australia/Adelaide Australia/Brisbane Australia/Sydney
        Pacific/Noumea Pacific/Fiji Pacific/Auckland Pacific/Apia Pacific/Kiritimati Pacific/Pago_Pago
        Pacific/Honolulu""",
}
"""From west to east."""


def city(zone: str) -> str:
    """As a button's data has it."""
    return zone.rpartition("/")[2]


def zone_of(name: str) -> str | None:
    return next((zone for zones in ZONES.values() for zone in zones.split() if city(zone) == name), None)


def setting(daily: Daily) -> str:
    """Stop names it, so that an old panel cannot stop a newer one."""
    return f"{daily.hour}.{city(daily.zone)}"


def hours(_: Words, daily: Daily | None, *, adult: bool) -> Message:
    text = paragraphs(
        lines(
            _("📅 <b>A dilemma every day</b>"), _("Each message reveals the last one, and asks a new one.")
        ),
        _("The cards are 17+, like the group's decks. /settings can make them family-only.")
        if adult
        else None,
        _("At what hour?"),
    )
    choices = [
        NO_GAME.button(ticked(f"{hour:02}:00", daily is not None and daily.hour == hour), VERB, hour)
        for hour in range(24)
    ]
    return Message(text, rows(choices, 4) + (((_stop(_, daily),),) if daily else ()))


def regions(_: Words, hour: int, daily: Daily | None) -> Message:
    same = (
        [NO_GAME.button(ticked(_name(daily.zone), True), VERB, f"{hour}.{city(daily.zone)}")] if daily else []
    )
    choices = [NO_GAME.button(_(name), VERB, f"{hour}.{region}") for region, name in REGIONS.items()]
    text = _("📅 At {time}, in which part of the world?", time=f"{hour:02}:00")
    return Message(text, rows([*same, *choices, _back(_, "")], 1))


def cities(_: Words, hour: int, region: str, now: float) -> Message:
    choices = [
        NO_GAME.button(
            f"{_name(zone)} {datetime.fromtimestamp(now, ZoneInfo(zone)):%H:%M}", VERB, f"{hour}.{city(zone)}"
        )
        for zone in ZONES[region].split()
    ]
    text = _("📅 Pick the nearest city whose clock matches yours. I follow its daylight saving too.")
    return Message(text, (*rows(choices, 2), (_back(_, str(hour)),)))


def started(_: Words, daily: Daily) -> Message:
    text = lines(
        _(
            "📅 The daily dilemma was set to {time}, {city} time.",
            time=f"{daily.hour:02}:00",
            city=_name(daily.zone),
        ),
        _("It starts {when}. /poison asks one right away.", when=times.day_and_time(ceil(daily.next_at))),
    )
    return Message(text, ((NO_GAME.button(_("🕘 Change"), VERB), _stop(_, daily)),))


def stopped(_: Words) -> Message:
    return Message(_("📅 The daily dilemma was stopped. An admin can start it with /daily."))


def _name(zone: str) -> str:
    return city(zone).replace("_", " ")


def _stop(_: Words, daily: Daily) -> Button:
    return NO_GAME.button(_("🛑 Stop"), VERB, f"stop.{setting(daily)}", style="danger")


def _back(_: Words, page: str) -> Button:
    return NO_GAME.button(_("↩️ Back"), VERB, page)
