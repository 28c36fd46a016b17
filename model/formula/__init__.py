"""The formula language: grammar, type check and compilation to array operations."""
