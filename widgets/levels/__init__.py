"""Importing a level, and showing its art."""
