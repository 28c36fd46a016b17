"""The pages of constants, shared considerations and archetypes, and what a behavior shows of them."""
