"""The workbench's side of the live link: listening for games, keeping what they send, and tuning them."""
