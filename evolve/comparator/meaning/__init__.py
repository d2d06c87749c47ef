"""One spec in the terms that a comparison needs, with its spelling taken out."""
