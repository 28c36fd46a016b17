"""Editors that are built from the schema's field metadata."""
