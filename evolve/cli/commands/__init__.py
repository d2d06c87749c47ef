"""One module for each family of commands. Only the one that is asked for is imported."""
