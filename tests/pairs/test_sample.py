"""The demo's sample, put through the importers."""

import io
from collections import Counter

import pytest
from django.core.management import call_command

from annotation.models import Item
from tabular import read_table
from turnout.demo.sample import MIN_FIRST_TIER, write_sample


@pytest.fixture
def sample(tmp_path):
    write_sample(tmp_path)
    return tmp_path


def test_the_amas_fill_whole_pages(turnout, sample):
    turnout("import_reddit", "ama", sample / "ama.jsonl", "--min-first-tier", MIN_FIRST_TIER)
    assert list(Counter(Item.objects.values_list("thread", flat=True)).values()) == [6] * 8


def test_exactly_the_labelled_tweets_are_kept(turnout, sample):
    turnout("import_tweets", "tweets", sample / "tweets.jsonl")
    labelled = read_table(sample / "tweet_labels.csv").column("id")
    assert sorted(Item.objects.values_list("key", flat=True)) == sorted(labelled)


def test_people_are_shown_the_funnel(db, sample):
    out = io.StringIO()
    call_command("import_tweets", "tweets", sample / "tweets.jsonl", stdout=out, stderr=io.StringIO())
    assert ["Not", "in", "English", "1", "98"] in [line.split() for line in out.getvalue().splitlines()]
    assert out.getvalue().endswith("Dataset tweets: 90 items.\n")
