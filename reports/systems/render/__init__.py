"""Writes rankings of systems as sentences, charts and files, from their analyses alone."""
