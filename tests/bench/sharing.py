"""Wraps a handler so that it gets Lambda's share of a core, while the imports before it get a whole one.

Every millisecond it sleeps in proportion to the processor time that it has used. It runs inside the artifact.
"""

import os
import signal
import time

WHOLE_CORE = 1769
"""The megabytes at which Lambda gives a function all of a core."""
TICK = 0.001

module, _, name = os.environ["WRAPPED"].rpartition(".")
wrapped = getattr(__import__(module, fromlist=[name]), name)
stretch = WHOLE_CORE / int(os.environ["AWS_LAMBDA_FUNCTION_MEMORY_SIZE"])
counted = owed = 0.0


def pay():
    global counted, owed
    owed += (time.process_time() - counted) * (stretch - 1)
    if owed > 0:
        began = time.perf_counter()
        time.sleep(owed)
        owed -= time.perf_counter() - began
    counted = time.process_time()


def tick(*_):
    pay()
    signal.setitimer(signal.ITIMER_REAL, TICK)


def handler(event, context):
    global counted, owed
    if stretch <= 1:
        return wrapped(event, context)
    counted, owed = time.process_time(), 0.0
    signal.signal(signal.SIGALRM, tick)
    tick()
    try:
        return wrapped(event, context)
    finally:
        signal.signal(signal.SIGALRM, signal.SIG_IGN)
        pay()
