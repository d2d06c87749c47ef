"""The one interpreter: it runs a spec against a pretended world, with no I/O."""
