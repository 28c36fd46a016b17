"""A config's ids as source code, so that a rename stops a game from compiling."""
