"""The gallery of recipes, their questions, and saving a behavior as one."""
