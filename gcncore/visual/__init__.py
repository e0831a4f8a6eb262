"""Layouts and scenes: what is drawn, and where."""
