"""Situations: freezing a moment of a run, scoring it with no simulation, and judging the result."""
