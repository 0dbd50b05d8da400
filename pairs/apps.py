from django.apps import AppConfig


class PairsConfig(AppConfig):
    name = "pairs"

    def ready(self) -> None:
        """Teach the table reader to send a corpus to the command that reads it, and study files to import one."""
        from annotation.datasets.recipe import IMPORTERS, REDDIT, TWEETS
        from pairs.signatures import CORPUS_FORMATS
        from tabular.kinds import OTHER_FORMATS

        OTHER_FORMATS[:0] = CORPUS_FORMATS
        IMPORTERS.update({REDDIT: "pairs.reddit.building.draft_by", TWEETS: "pairs.tweets.building.draft_by"})
