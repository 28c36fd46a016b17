"""Situations in the window: their page, their pictures, and the count that follows every edit."""
