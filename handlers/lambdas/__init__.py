"""The bot on AWS: one module for each Lambda function, and their wiring."""

import gc

# A cold start's imports make no garbage, yet looking for some took a fifteenth of its time.
# `wiring.start` puts the thresholds back.
USUAL_THRESHOLDS = gc.get_threshold()
gc.set_threshold(200_000)
