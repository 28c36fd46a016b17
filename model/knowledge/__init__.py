"""What agents believe: memory, senses, merging and sharing."""
