"""Use cases about the record itself: reading it, checking it and keeping it."""
