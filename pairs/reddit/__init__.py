"""Reddit AMAs to pairs of an answered and an unanswered question (Arumae, Qi and Liu, 2017)."""

from pairs.reddit.building import import_reddit
from pairs.settings import RedditSettings

__all__ = ["RedditSettings", "import_reddit"]
