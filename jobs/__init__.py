"""Background work: job records, progress and recovery."""
