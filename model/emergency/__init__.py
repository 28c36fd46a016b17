"""Detectors that notice collapse, and the phases that follow."""
