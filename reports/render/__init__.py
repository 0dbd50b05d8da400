"""Writes figures as sentences, charts and files."""
