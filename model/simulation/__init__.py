"""The tick, steps and effects, and history."""
