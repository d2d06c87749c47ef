"""Tells other systems what the stream says: who is to be told, what, and how it gets there."""
