"""Scoring many recorded decisions again under other weights, ranges and curves, with no simulation."""
