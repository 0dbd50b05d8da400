"""Reads votes from the files that other tools and people write."""

from tabular.reading import VoteReading
from tabular.votes.reading import read_votes
from tabular.votes.vote_file import VoteFile

__all__ = ["VoteFile", "VoteReading", "read_votes"]
