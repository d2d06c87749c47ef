"""The language of conditions and of `${ }` in templates."""
