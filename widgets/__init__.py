"""Qt views and editors, and the open document."""
