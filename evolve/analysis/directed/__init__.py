"""Directed verification: scenarios chosen to enter each guarded step."""
