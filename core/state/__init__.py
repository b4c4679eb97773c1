"""What a game is made of. It is stored, so a change here needs a new format: see docs/formats.md."""
