"""Moved to service/copies.py."""

from evolve.service.copies import lineage as lineage
