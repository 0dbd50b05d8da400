"""Works out what a report says."""
