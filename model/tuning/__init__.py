"""Teach: the smallest change of numbers that makes every situation hold, or the reason why there is none."""
