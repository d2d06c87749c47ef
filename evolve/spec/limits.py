"""Where reading stops. Each is far above real use; docs/loopspec.md states them."""

MAX_SPEC_BYTES = 1024 * 1024
MAX_NESTING = 64
"""Lists and mappings inside each other."""
MAX_VALUES = 200_000
"""Scalars, lists and mappings in a file, keys included, with every alias spelled out."""
MAX_EXPANDED_TEXT = 2 * MAX_SPEC_BYTES
"""Characters in all scalars, with every alias spelled out."""
MAX_ALIAS_USES = 100
"""Copies of one anchored value, multiplied through aliases inside it: Loopy's own limit."""
MAX_WHOLE_NUMBER = 2**53 - 1
"""Past this, a double no longer holds every whole number."""
MAX_EXPRESSION_DEPTH = 128
"""Low enough for a recursive walk of a tree to use several stack frames a level."""
MAX_EXPRESSION_TOKENS = 4000
MAX_PROBLEMS = 100
"""How many errors, and how many warnings, are reported for one file."""
