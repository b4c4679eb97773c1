"""The sweep: every few minutes it does for each stored alarm what a timer should have, or soon should."""

import logging

from handlers.games import timers
from handlers.services import Services
from handlers.storage.alarms import Alarm
from handlers.storage.keys import AlarmsPartition, Lane
from handlers.storage.queue_messages import Timer
from handlers.storage.record import DAY, Unreadable
from handlers.storage.unit_of_work import UnitOfWork
from infra import logs

log = logging.getLogger(__name__)

SWEEP_EVERY = 300
"""Seconds. template.yaml has the same."""
LOOKS_AHEAD = SWEEP_EVERY + 60
"""A schedule is exact only to a minute."""
TIME_BUDGET = 8
"""Seconds. What is left is the first to be done next time."""


def note_alarm(uow: UnitOfWork, lane: Lane, due: float | None) -> None:
    """It is kept only as exact as the sweep, so that most changes of a deadline cost no write."""
    noted = uow.alarms.get_if_readable(AlarmsPartition(), lane)
    if due is None:
        if noted:
            uow.alarms.delete(AlarmsPartition(), lane)
    elif noted is None or abs(due - noted.due) > SWEEP_EVERY:
        uow.alarms.put(Alarm(lane=lane, due=due), AlarmsPartition(), lane)


def sweep(services: Services) -> None:
    began = services.now()
    alarms = UnitOfWork(services).alarms.all_readable(AlarmsPartition())
    for alarm in sorted(alarms, key=lambda alarm: alarm.due):
        if alarm.due > began + LOOKS_AHEAD or services.now() > began + TIME_BUDGET:
            return
        with logs.context(lane=str(alarm.lane)):
            if alarm.due > began:
                timers.set_timer(services, Timer(lane=alarm.lane, due=alarm.due))
            else:
                _catch_up(services, alarm)


def _catch_up(services: Services, alarm: Alarm) -> None:
    try:
        timers.let_time_pass(services, alarm.lane, alarm.due)
    except Unreadable as error:
        log.error("The sweep leaves a lane until tomorrow: %s", error)
        uow = UnitOfWork(services)
        note_alarm(uow, alarm.lane, uow.now + DAY)
        uow.commit()
