"""Recipes and kits: fragments of a project, and how they are fitted into another."""
