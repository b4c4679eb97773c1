"""The bot on AWS: one module for each Lambda function, and their wiring."""

import gc
import os
from collections.abc import Callable
from contextlib import suppress

# A cold start's imports make no garbage, yet looking for some took a fifteenth of its time.
# `wiring.start` puts the thresholds back.
USUAL_THRESHOLDS = gc.get_threshold()
gc.set_threshold(200_000)


def while_starting(prepare: Callable[[], object]) -> None:
    """On Lambda, runs it now: code at import gets a whole core, and a handler only its memory's share.

    The handler must do the same if it is not done, and it is there that a failure is reported.
    """
    if "AWS_LAMBDA_FUNCTION_NAME" in os.environ:
        with suppress(Exception):
            prepare()
