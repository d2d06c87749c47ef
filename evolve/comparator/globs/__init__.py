"""Exact questions about globs: is there a path that these match and those do not?"""
