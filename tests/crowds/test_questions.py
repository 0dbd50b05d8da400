import re
from contextlib import suppress
from html import unescape

import pytest
from defusedxml import ElementTree
from hypothesis import given
from hypothesis import strategies as st

from annotation.work.answering import BadAnswers
from annotation.work.external_pages import record_page
from annotation.work.items import load_items
from annotation.work.workers import admit
from crowds.money import as_decimal, from_decimal
from crowds.mturk.questions import hit_page, html_question, read_answer
from errors import UserError
from tests.crowds.hits import answers
from tests.support.studies import apple, labels, pair_study, text_study


def test_the_question_is_ascii_xml_that_keeps_emoji_and_markup_as_text(db):
    study = text_study(1, text="AT&T <b> 😀 ]]> \x0b{}?")
    xml = html_question(study, study.pages.get())
    html = ElementTree.fromstring(xml).findtext("{*}HTMLContent")
    assert xml.isascii() and "<b>" not in html and "AT&T <b> 😀 ]]> 0?" in unescape(html)


def test_the_question_is_the_same_whichever_was_answered(db):
    study = pair_study()
    before = html_question(study, study.pages.get())
    study.dataset.items.update(truth="B")
    assert html_question(study, study.pages.get()) == before and "apple-0" not in before


@pytest.mark.parametrize("xml", ["", "<a", '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'])
def test_an_unreadable_answer_is_named(xml):
    with pytest.raises(BadAnswers, match="not readable"):
        read_answer(xml)


@given(
    st.lists(st.sampled_from(["<r>", "</r>", "<Answer>", "</Answer>", "<FreeText/>", "&#0;", "é", "\0"])).map(
        "".join
    )
)
def test_any_answer_gives_text_fields_or_a_reason(xml):
    with suppress(BadAnswers):
        assert all(isinstance(value, str) for value in read_answer(xml).values())


@given(st.integers(0, 10**10))
def test_amounts_survive_being_written(amount):
    assert from_decimal(as_decimal(amount)) == amount


def test_amounts():
    assert as_decimal(5) == "0.05" and [from_decimal(text) for text in (".2", "$30", "0,50")] == [
        20,
        3000,
        50,
    ]
    for text in ("", "1,250", "0.005", "-1", "1e2"):
        with pytest.raises(UserError):
            from_decimal(text)


@pytest.mark.parametrize("by_letters", [True, False], ids=["made then", "served today"])
def test_a_hit_from_the_first_release_is_read_rightly_whichever_page_it_showed(db, by_letters):
    """Such an ExternalQuestion may have been opened before the upgrade, or after it."""
    study = pair_study(12, items_per_page=12)
    page = study.pages.get()
    html = hit_page(study, page, seed="A1")
    form = answers(html, apple) | {"shown": re.search(r'name="shown" value="([^"]*)"', html)[1]}
    firsts = re.findall(r'data-slot="\d">\s*<label[^>]*><input[^>]*><span[^>]*>(\w+)', html)[::2]
    truths = [item.truth for item in load_items(page.item_ids)]
    orders = [
        "AB" if (first == "Apple") == (truth == "A") else "BA"
        for first, truth in zip(firsts, truths, strict=True)
    ]
    if by_letters:
        form = {f"q{n}": truth for n, truth in enumerate(truths, 1)} | {"shown": ",".join(orders)}
    votes = record_page(study, admit(study, "mturk", "W"), page, form, (study.created_at,) * 2, True).votes
    assert labels(votes) == truths and [vote.traces["label"] for vote in votes.order_by("id")] == orders
