"""The authored project, its checks, and edits to it."""
