"""The entry point, the command line and the main window."""
