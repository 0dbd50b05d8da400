"""Stores datasets, and makes items from tables."""
