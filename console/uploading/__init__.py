"""What was understood of an upload, shown before anything is stored."""
