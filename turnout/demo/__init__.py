"""Both studies on a small sample of our own writing, with simulated votes."""
