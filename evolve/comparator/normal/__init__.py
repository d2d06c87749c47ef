"""One spec in normal form: what it does, with its spelling taken out."""
