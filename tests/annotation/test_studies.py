import pytest
from django.core.management import CommandError
from hypothesis import given
from hypothesis import strategies as st

from annotation.studies.design import preset
from annotation.studies.layout import draw_pages
from tests.support.studies import pair_study, text_study


@given(st.lists(st.sampled_from("abcde"), min_size=1, max_size=60), st.integers(1, 70), st.integers(1, 5))
def test_a_draw_uses_each_item_once_and_keeps_a_page_to_one_thread(threads, wanted, size):
    items, design = list(enumerate(threads)), preset("ama", items=wanted, items_per_page=size)
    pages = draw_pages(items, design, by_thread=True)
    drawn = [item for page in pages for item in page]
    assert len(set(drawn)) == len(drawn) == min(wanted, len(items))
    assert all(1 <= len(page) <= size and len({threads[item] for item in page}) == 1 for page in pages)
    assert pages == draw_pages(items, design, by_thread=True)


def test_the_seed_changes_the_draw_and_full_pages_come_first():
    items = [(n, str(n // 4)) for n in range(400)]
    first, second = (draw_pages(items, preset("ama", items=30, seed=seed), True) for seed in (1, 2))
    assert first != second and {len(page) for page in first} == {3}


def test_the_ama_preset_is_the_papers(db):
    study = pair_study()
    assert (study.items_per_page, study.votes_per_item, preset("ama").items) == (3, 5, 300)
    assert (study.reward, study.currency, study.country, study.min_approval) == (5, "USD", "US", 90)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["study", "--preset", "tweets"], "already exists"),
        (["new", "--preset", "ama"], "holds no pairs"),
        (["new", "--preset", "tweets", "--items", "0"], "setting items is not valid"),
        (["new one", "--preset", "tweets"], "letters, digits"),
    ],
)
def test_mistakes_get_one_sentence(turnout, arguments, message):
    text_study()
    with pytest.raises(CommandError, match=message):
        turnout("create_study", *arguments, "--dataset", "study")


def test_the_real_table_gives_300_pairs_on_100_pages(turnout, real_data):
    turnout("import_reddit", "ama", real_data / "reddit/ama_questions.csv")
    made = turnout("create_study", "s", "--dataset", "ama", "--preset", "ama")
    assert (made["items"], made["pages"], made["notes"]) == (300, 100, [])


def test_the_real_dump_says_why_it_gives_fewer(turnout, real_data):
    pairs = turnout("import_reddit", "ama", *(real_data / "reddit").glob("AMA_*.zst"), "--min-first-tier", 0)[
        "pairs"
    ]
    made = turnout("create_study", "s", "--dataset", "ama", "--preset", "ama")
    assert 0 < made["items"] == pairs
    assert f"gives {pairs} pairs" in made["notes"][0] and "cost most" in made["notes"][0]


def test_the_real_tweets_give_a_study(turnout, real_data):
    items = turnout("import_tweets", "tw", real_data / "tweets/rumoureval_v1.jsonl.gz")["items"]
    assert turnout("create_study", "s", "--dataset", "tw", "--preset", "tweets")["items"] == items > 100
