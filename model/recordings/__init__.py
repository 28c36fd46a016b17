"""What a game recorded or is sending: reading it, showing it, and scoring its decisions again."""
