"""A guided first run in a scratch state root."""
