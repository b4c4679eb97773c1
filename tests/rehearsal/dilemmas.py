"""The dilemmas that the rehearsal posts."""

import time

from handlers.services import Services
from handlers.storage.keys import AlarmsPartition, GroupLane
from handlers.storage.unit_of_work import UnitOfWork
from infra.store.dynamo import DynamoStore
from tests.rehearsal.failure import expect


def post_one_inline(stage, one, other):
    query = one.ask_inline(stage.telegram.chat_between(one, other))
    stage.watch.until("the inline results", lambda: query.answered)
    expect(query.results, f"Inline mode offered nothing, and said {query.button!r}")
    posted = one.post_inline(query)
    one.tap(posted, "A")
    other.tap(posted, "B")
    stage.watch.until("both names", lambda: one.name in posted.text and other.name in posted.text)


def post_a_daily_one(stage, group):
    """Its hour is brought forward in the table, and the stack's own schedule does the rest."""
    stage.say(group.owner, group, "/daily")
    for label in ("09:00", "Europe"):
        stage.tap(group.owner, group, label)
    stage.tap(group.owner, group, stage.see(group, "nearest city").labels[0])
    stage.see(group, "was set to 09:00")

    store = DynamoStore(stage.aws.client("dynamodb"), stage.stack.outputs["TableName"])
    uow, lane = UnitOfWork(Services(store, None)), GroupLane(group.id)
    uow.groups.edit(lane).daily.next_at = uow.alarms.edit(AlarmsPartition(), lane).due = time.time() + 1
    store.commit(uow.writes())
    for run in stage.stack.schedules.values():
        run()
    stage.see(group, "Today's dilemma")
    stage.tap(group.owner, group, "B")
    stage.see(group, "1 vote")
