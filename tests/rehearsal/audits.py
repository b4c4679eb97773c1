"""What must hold of the artifact, and of the stack once it has been played on."""

import importlib.util
import json
from pathlib import Path

from deploy.artifact import PACKAGES
from tests.rehearsal.failure import expect
from tests.rehearsal.policy import short

UNCHECKED_HASH = 0b01


def the_artifact_is_code_and_trusted_bytecode(folder):
    records = [record.read_text().splitlines() for record in folder.glob("*.dist-info/RECORD")]
    installed = {Path(line.partition(",")[0]).parts[0] for record in records for line in record}
    strays = {path.name for path in folder.iterdir()} - {*installed, *PACKAGES, "__pycache__"}
    expect(not strays, f"The artifact holds {sorted(strays)}")
    for source in folder.rglob("*.py"):
        # The tag is the runtime's, which need not be this Python's.
        bytecode = next(source.parent.glob(f"__pycache__/{source.stem}.cpython-*.pyc"), None)
        trusted = bytecode and bytecode.read_bytes()[len(importlib.util.MAGIC_NUMBER)] == UNCHECKED_HASH
        expect(trusted, f"{source.relative_to(folder)} has no unchecked-hash bytecode")


def the_bot_is_registered(stage):
    telegram, outputs = stage.telegram, stage.stack.outputs
    webhook = telegram.updates.webhook
    expect(webhook and webhook.url == outputs["WebhookAddress"], "The webhook was not registered")
    expect(telegram.commands and telegram.descriptions, "The menus and description were not published")
    expect(telegram.supports_inline, "Inline mode was not switched on")
    expect(outputs["Bot"].endswith(f"/{telegram.username}"), "The stack's output does not lead to the bot")


def no_secret_shows(stage, secrets):
    places = {"the stack's outputs": stage.stack.outputs}
    for name, function in stage.stack.functions.items():
        places |= {f"{name}'s environment": function.environment, f"{name}'s log": function.log}
    for place, content in places.items():
        expect(not any(secret in str(content) for secret in secrets), f"A secret shows in {place}")


def the_logs_carry_ids(stage):
    lines = map(json.loads, stage.stack.functions["Webhook"].log)
    expect(any(line.keys() >= {"group", "game", "update"} for line in lines), "No log line has all its ids")


def nothing_was_lost(stage):
    for queue in ("DeadLetters", "TimerDeadLetters"):
        expect(not stage.queued(queue), f"{queue} is not empty")


def every_permission_was_used(stage):
    unused = [
        f"{role} allows {action} on {short(resource)}"
        for role, policy in stage.stack.policies.items()
        for action, resource in policy.unused()
    ]
    expect(not unused, f"{'; '.join(unused)}, which nothing needs")


def every_function_fits_its_memory(stage):
    for name, function in stage.stack.functions.items():
        used = function.peak_megabytes()
        expect(used < function.memory, f"{name} used {used:.0f} MB of its {function.memory}")
