"""The Balance tab of Analyze."""
