"""Test vectors: what a run told its minds, and what they made of it."""
