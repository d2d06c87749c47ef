"""The changes between two specs. The walk knows no key of the language, so it misses none that is added."""
