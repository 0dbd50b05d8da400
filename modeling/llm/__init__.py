"""A language model as a rater. Its labels are predictions, and never join the crowd's votes."""
