"""Tweets to questions, each with the tweet that it replies to (Zhuang and Riloff, 2020)."""

from pairs.settings import TweetSettings
from pairs.tweets.building import import_tweets

__all__ = ["TweetSettings", "import_tweets"]
