"""Drawing maps, for both workspaces."""
