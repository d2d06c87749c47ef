"""What is Loopy's on disk: artifacts, the registry, claims and journals."""
