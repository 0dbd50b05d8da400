"""Reads votes from the files that other tools and people write."""

from tabular.votes.cleaning import VoteFile
from tabular.votes.reading import read_votes

__all__ = ["VoteFile", "read_votes"]
