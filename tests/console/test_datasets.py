import pytest

from tests.support.studies import dataset_of, pair_study, study_of, text_study

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("path", "found"),
    [
        ("study/items/?q=question 2", 11),
        ("study/items/?q=PRIOR 29", 1),
        ("study/items/?q=t7", 1),
        ("study/items/?q=%25", 0),
        ("study/items/?page=2", 5),
        ("pairs/items/?q=berry 1", 1),
    ],
)
def test_items_can_be_browsed_and_searched(staff, path, found):
    text_study(30), pair_study()
    assert staff.get(f"/datasets/{path}").text.count("<article") == found


@pytest.mark.parametrize("column", ["remark", "2024", "größe", "a.b", 'a "b".c'])
def test_every_field_is_shown_and_searched(staff, column):
    dataset_of("data", [{"first": "One", column: "Grüße <b>"}, {"first": "Two"}])
    for words, found in (("Grüße", 1), ("one", 1), ("three", 0)):
        assert staff.get("/datasets/data/items/", {"q": words}).text.count("<article") == found
    assert "Grüße &lt;b&gt;" in staff.get("/datasets/data/items/").text


@pytest.mark.parametrize(("role", "sees"), [("viewer", False), ("collaborator", True)])
def test_a_viewer_neither_sees_nor_searches_a_column_of_known_answers(researcher, role, sees):
    question = {"key": "city", "type": "text", "prompt": "Where?", "reference": "known"}
    study_of([{"text": "The Louvre", "2024": "Open", "known": "Paris"}], question, show=["text"])
    client = researcher("bo", study=role)
    assert ("Paris" in client.get("/datasets/study/items/").text) == sees
    assert ("<article" in client.get("/datasets/study/items/?q=paris").text) == sees
    assert "<article" in client.get("/datasets/study/items/?q=louvre").text
