"""Importing projects from Curvature."""
