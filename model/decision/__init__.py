"""Curves, scoring, selection, keys and goals."""
