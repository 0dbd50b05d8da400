"""Votes that were collected elsewhere."""
