"""The balance table, as a page in Design."""
