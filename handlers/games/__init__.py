"""Where a move meets the store: matches, their people and cards, timers, and what a failed call means."""
