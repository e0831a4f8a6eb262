"""Lessons: steps that are saved states of the ordinary pages. docs/teaching.md describes them."""
