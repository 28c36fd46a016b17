"""Balance: the search for numbers that bring metrics to their goals."""
