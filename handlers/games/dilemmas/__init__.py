"""Dilemmas without a game: in a group, every day, inline and alone."""
