"""`pick-your-poison doctor`, and the checks behind it."""
