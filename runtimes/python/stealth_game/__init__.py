"""A small stealth game whose guards run an exported config. `mindbench stealth` starts it."""
