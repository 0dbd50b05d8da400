import re
from collections import Counter

import pytest

from annotation.fields.handles import mask_handles
from annotation.models import Item, Study
from annotation.work.framing import markdown
from tests.support.studies import InProcess, Visitor, apple, labels, pair_study, text_study

pytestmark = pytest.mark.django_db


def test_arrival_to_completion_needs_no_cookie():
    study = text_study(2)
    welcome = InProcess().get(study.path)
    assert "Rhetorical" in welcome.text and study.workers.count() == 0
    visitor = Visitor(study)
    assert "0 of 2 pages done" in visitor.reply.text and "1 of 2 pages done" in visitor.vote().reply.text
    assert "You did 2 pages" in visitor.vote().reply.text
    assert not welcome.cookies and not visitor.reply.cookies
    assert "X-Frame-Options" not in visitor.reply.headers


def test_an_altered_token_is_refused():
    study = text_study()
    first, second = Visitor(study), Visitor(study)
    forged = first.path.split(".")[0] + "." + second.path.split(".", 1)[1]
    assert InProcess().get(forged).status_code == 403
    assert InProcess().post(forged, first.form()).status_code == 403


def test_a_worker_cannot_submit_anothers_page():
    study = text_study()
    assert Visitor(study).send(Visitor(study).form()).status_code == 409
    assert study.votes.count() == 0


@pytest.mark.parametrize("label", ["", "rq", "Maybe", "RQ\0"])
def test_a_label_that_is_no_option_stores_nothing_and_keeps_the_other_answers(label):
    study = text_study(2, items_per_page=2)
    visitor = Visitor(study)
    reply = visitor.send({**visitor.form("IQ"), "q2": label})
    assert reply.status_code == 422 and reply.text.index('name="q2"') < reply.text.index('unanswered">')
    assert 'name="q1" value="IQ" required checked' in reply.text
    assert study.votes.count() == 0


@pytest.mark.parametrize("assignment", ["", "x", "²", "9" * 30])
def test_a_form_that_names_no_page_is_a_bad_request(assignment):
    assert Visitor(text_study()).send({"assignment": assignment, "q1": "RQ"}).status_code == 400


def test_a_stale_tab_never_lands_on_a_newer_page():
    study = text_study(2)
    visitor = Visitor(study)
    stale = visitor.form("IQ")
    newer = visitor.vote("RQ").assignment
    visitor.send(stale), visitor.send({**stale, "skip": "1"})
    assert visitor.assignment == newer
    assert labels(study.votes) == ["RQ"]


def test_clicking_the_left_question_votes_for_whichever_stood_there():
    study = pair_study(1, votes_per_item=40)
    left = Counter()
    for _ in range(40):
        visitor = Visitor(study)
        left[visitor.choices["q1"][0][1]] += 1
        visitor.vote(lambda choices: choices[0])
    votes = list(study.votes.all())
    assert Counter(vote.item.fields[f"text_{vote.answers['label'].lower()}"] for vote in votes) == left
    assert set(left) == {"Apple 0?", "Berry 0?"}
    assert all(vote.traces["label"][0] == vote.answers["label"] and vote.seconds >= 0 for vote in votes)


def test_a_page_is_the_same_whichever_question_was_answered():
    visitor = Visitor(pair_study(3))
    before = visitor.reply.text
    for item in Item.objects.all():
        Item.objects.filter(id=item.id).update(truth="B" if item.truth == "A" else "A")
    assert visitor.reload().reply.text == before
    assert not re.search(r"apple-|berry-", before)
    assert "I keep bees. AMA" in before and len(visitor.vote(apple).choices) == 0


def test_posts_show_as_text():
    visitor = Visitor(text_study(1, text="AT&T <b> 😀 <script>alert({})</script>?"))
    assert "AT&amp;T &lt;b&gt; 😀 &lt;script&gt;" in visitor.reply.text


def test_handles_are_masked_unless_the_study_says_otherwise():
    assert "@user why 0?" in Visitor(text_study(1, text="@ada why {}?")).reply.text
    assert "@ada why 0?" in Visitor(text_study(1, "open", "@ada why {}?", mask_handles=False)).reply.text
    assert "queen_bee" not in Visitor(pair_study()).reply.text


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        (".@Ada_1: hi “@bo”", ".@user: hi “@user”"),
        ("@ada@bo why", "@user why"),
        ("ask /u/some-one or U/Other", "ask /u/user or U/user"),
        ("reddit.com/user/some_one/", "reddit.com/user/user/"),
        ("ada@example.org, you/they, meet @ 5", "ada@example.org, you/they, meet @ 5"),
    ],
)
def test_masking(text, masked):
    assert mask_handles(text) == masked


def test_instructions_cannot_carry_a_script():
    page = markdown("**Bold** <script>x</script> [link](javascript:alert(1))")
    assert "<strong>Bold</strong>" in page and "<script" not in page and "href" not in page


@pytest.mark.parametrize(
    ("command", "source", "shown"),
    [
        ("import_items", ["--file"], "@property"),
        ("import_items", ["--preset", "tweets"], "@user"),
        ("import_tweets", ["--file"], "@user"),
    ],
)
def test_only_posts_and_their_presets_are_masked_by_default(turnout, tmp_path, command, source, shown):
    rows = "id,text,reply_to\n1,We use a decorator in here now,\n2,Why does @property read /home/u/data here?,1\n"
    (tmp_path / "rows.csv").write_text(rows)
    (tmp_path / "s.toml").write_text(
        'kind = "label"\ntitle = "T"\nquestion = "Q"\nlabels = ["a", "b"]\nitems_per_page = 2'
    )
    turnout(command, "d", tmp_path / "rows.csv")
    turnout(
        "create_study",
        "s",
        "--dataset",
        "d",
        *source,
        *([tmp_path / "s.toml"] if source == ["--file"] else []),
    )
    page = Visitor(Study.objects.get()).reply.text
    assert f"Why does {shown} read" in page and ("/home/u/data" in page) == (shown == "@property")
