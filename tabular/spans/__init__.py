"""Spans of text, and the files that hold them. Offsets count code points, and the end is excluded."""
