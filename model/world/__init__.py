"""The true world: entities and terrain."""
