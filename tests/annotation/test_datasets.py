from datetime import timedelta

import pytest
from django.db import IntegrityError
from django.utils import timezone

from annotation.datasets.columns import Columns
from annotation.datasets.drafts import DatasetDraft, ItemDraft, QuestionDraft, ThreadDraft
from annotation.datasets.storing import costliest_filter, find_dataset, store_dataset
from annotation.models import AmaPost, Dataset, Item
from errors import UserError

pytestmark = pytest.mark.django_db

AWKWARD = 'tab\t, line\n, \\N, 100%s, "quote" 😀'


def draft(*keys):
    return DatasetDraft(
        columns=Columns(["text"], text="text"),
        items=[ItemDraft(key, {"text": AWKWARD}, "t", gap_seconds=1.5) for key in keys],
        files=["a.csv"],
        funnel=[],
        threads=[ThreadDraft("t", "Title", "", None)],
        questions=[QuestionDraft("q", "t", AWKWARD, True, None)],
    )


def test_rows_come_back_unchanged_and_in_order():
    dataset = store_dataset("one", draft("b", "a"))
    first, second = dataset.items.order_by("id")
    assert (first.key, second.key, dataset.item_count) == ("b", "a", 2)
    assert first.fields == {"text": AWKWARD}
    assert dataset.questions.values_list("text", "answered", "asked_at").get() == (AWKWARD, True, None)
    assert find_dataset("one") == dataset


def test_the_same_import_twice_adds_nothing():
    assert store_dataset("one", draft("a")) == store_dataset("one", draft("a"))
    assert Item.objects.count() == 1


def test_other_data_under_a_taken_name_is_refused():
    store_dataset("one", draft("a"))
    with pytest.raises(UserError, match="choose another name"):
        store_dataset("one", draft("b"))
    assert Item.objects.get().key == "a"


def test_a_failure_half_way_leaves_nothing():
    with pytest.raises(IntegrityError):
        store_dataset("one", draft("a", "a"))
    assert not Dataset.with_unfinished.exists()
    assert not AmaPost.objects.exists()


@pytest.mark.parametrize("name", ["", "my data", "a.csv", "../up", "-x", "x" * 81, "a\n"])
def test_a_name_must_suit_a_link_and_a_command_line(name):
    with pytest.raises(UserError, match="cannot be a name"):
        store_dataset(name, draft("a"))


def test_an_unknown_name_lists_the_known_ones():
    store_dataset("one", draft("a"))
    with pytest.raises(UserError, match="the latest are one"):
        find_dataset("two")


def step(name, unit, removed, left, would_add):
    return {
        "step": name,
        "unit": unit,
        "removed": removed,
        "left": left,
        "would_add": would_add,
        "option": "--x",
    }


def test_the_costliest_filter_is_the_one_whose_loosening_helps_most():
    funnel = [
        step("Early", "posts", 9000, 1000, would_add=50),
        step("Late", "posts", 500, 500, would_add=500),
        step("Gap", "pairs", 30, 10, would_add=30),
    ]
    assert "“Gap”: without it the pairs kept would go from 10 to 40" in costliest_filter(
        Dataset(funnel=funnel)
    )
    assert "“Late”" in costliest_filter(Dataset(funnel=funnel[:2]))


def test_with_nothing_to_loosen_the_largest_share_is_named():
    funnel = [step("Early", "posts", 100, 900, would_add=0), step("Partner", "pairs", 30, 10, would_add=0)]
    assert "“Partner”, which removed 30 of 40 pairs" in costliest_filter(Dataset(funnel=funnel))
    assert "No filter" in costliest_filter(Dataset(funnel=[]))


def test_a_dataset_is_hidden_until_it_is_whole(monkeypatch):
    monkeypatch.setattr("annotation.datasets.batch_writing.ROWS_AT_ONCE", 1)
    seen = []
    store_dataset(
        "one", draft("a", "b"), lambda *_: seen.append((Dataset.objects.count(), Item.objects.count()))
    )
    assert seen[-1] == (0, 1)
    assert find_dataset("one").items.count() == 2


def test_what_a_crashed_import_left_is_cleared_and_a_running_one_is_not():
    for name, minutes in (("-crashed", 60), ("-running", 1)):
        left = Dataset.with_unfinished.create(
            name=name, storing_at=timezone.now() - timedelta(minutes=minutes)
        )
        Item.objects.create(dataset=left, key=name)
    store_dataset("one", draft("a"))
    assert set(Item.objects.values_list("key", flat=True)) == {"-running", "a"}
    assert Dataset.with_unfinished.count() == 2


def test_of_two_imports_at_once_the_first_to_finish_stays():
    first = []
    second = store_dataset("one", draft("a"), lambda *_: first.append(store_dataset("one", draft("a"))))
    assert second == first[0] == Dataset.with_unfinished.get()
    assert Item.objects.count() == 1
