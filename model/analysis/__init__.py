"""Reading a project or a run: problems, explanations and summaries."""
