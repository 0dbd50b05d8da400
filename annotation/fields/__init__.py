"""Showing an item's fields as plain text, Markdown, code or a chat. Start at `rendering`."""
