"""Bytes to JSON-like values with their positions, as a YAML 1.2 reader with the core schema gives them."""
