"""The live link in the window: listening, the games that have connected, and following one in Simulate."""
