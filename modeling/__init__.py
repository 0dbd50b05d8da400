"""Models: training them as jobs, scoring them fairly, and applying them."""
