import pytest

from tests.support.studies import pair_study, text_study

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
