"""The balance table: a project's numbers in rows and columns, and edits to many of them at once."""
