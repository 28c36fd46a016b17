"""Project files, Curvature import and export."""
