"""A study as a published dataset: labels, votes and splits, with a card that says how they came about."""
