"""Proving things about conditions, by trying the values that can tell them apart."""
