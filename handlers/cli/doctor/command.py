"""`pick-your-poison doctor`: checks the token and a deployment, and says how to mend what is wrong."""

import asyncio
import time

from handlers.cli.doctor.bot import check_bot
from handlers.cli.doctor.deployment import check_stack
from infra.logs import redact


def doctor(stack: str | None) -> int:
    """Returns the exit status: 1 if something is wrong."""
    of_stack, address = check_stack(stack) if stack else ([], None)
    findings = [*asyncio.run(check_bot(address, time.time())), *of_stack]
    for finding in findings:
        # Other programs often put the token in their webhook's address.
        print(redact(f"{'WRONG' if finding.remedy else 'ok':5}  {finding.fact}"))
        if finding.remedy:
            print(redact(f"{'':5}  {finding.remedy}"))
    return int(any(finding.remedy for finding in findings))
