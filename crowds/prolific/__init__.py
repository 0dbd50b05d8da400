"""Prolific. A place is one participant, who does a set number of pages on our own site."""
