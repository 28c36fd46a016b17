"""Importing levels from Tiled, LDtk and pictures."""
