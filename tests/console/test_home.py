import re

import pytest

from annotation.models import Study
from tests.support.studies import Visitor, text_study

pytestmark = pytest.mark.django_db


def listed(client, **query):
    return re.findall(r'<h2><a href="/studies/([^/]+)/"', client.get("/", query).text)


def test_a_search_finds_studies_by_every_word_and_only_those_that_one_may_see(staff, researcher):
    text_study(name="irony", title="Is this ironic?")
    text_study(name="old", title="Ironic or not, 100%")
    text_study(name="spam", title="Is this spam?")
    Study.objects.filter(name="old").update(state="archived")
    assert listed(staff) == ["spam", "irony"]
    assert listed(staff, q="IRONIC") == ["old", "irony"]
    assert listed(staff, q="ironic this") == ["irony"]
    assert listed(staff, q="%") == ["old"]
    assert listed(researcher("bo", old="viewer"), q="ironic") == ["old"]
    assert "No study has “&lt;b&gt;”" in staff.get("/", {"q": "<b>"}).text


def test_a_datasets_page_gives_the_command_that_made_it(staff, turnout, tmp_path):
    (tmp_path / "a.csv").write_text("id,review,shop\n1,Good,x\n2,Bad,y\n")
    turnout("import_items", "reviews", tmp_path / "a.csv", "--text", "review")
    assert re.search(
        r"turnout import_items NAME a\.csv .*--text review", staff.get("/datasets/reviews/").text
    )


def test_a_card_has_its_kappa_though_no_report_was_opened_and_no_job_has_run(staff):
    study = text_study(40, votes_per_item=2, overlap=50)
    for _ in range(2):
        visitor = Visitor(study)
        while visitor.assignment:
            visitor.vote("IQ" if re.search(r"Question \d*[02468]\?", visitor.reply.text) else "RQ")
    card = re.sub(r"<[^>]+>", " ", staff.get("/").text)
    assert re.search(r"Votes +60 +of 60\s+Fleiss&#x27; κ +1\.00", card)
