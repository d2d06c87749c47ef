"""The specs in a git repository, and how they differ from those of an earlier commit. It only reads."""
