import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from errors import UserError
from jobs.progress import silent
from modeling.tweets.acronyms import BUILT_IN, read_acronyms
from modeling.tweets.features import make_group
from modeling.tweets.lexicons import specific_words, subjective_words
from modeling.tweets.preprocessing import preprocess, tokenise
from modeling.tweets.reader import Reader
from modeling.tweets.settings import Resources


def fitted(name, texts, **settings):
    examples = pd.DataFrame({"text": texts, "prior": ""})
    group = make_group(name, Reader(Resources(**settings), silent), 0)
    group.fit(examples)
    return group, group.transform(examples)


def counts(name, text, **settings):
    return np.expm1(fitted(name, [text], **settings)[1][0]).round().tolist()


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("@ann IDK, why don’t you?! #tbt", "@ann I do not know , why do n't you ?!"),
        ("Seen https://t.co/a?b=1? AT&amp;T :-) 3.50", "Seen ? AT&T :-) 3.50"),
        ("I 'm ok👍🏽🇫🇷👨‍👩‍👧", "I 'm ok 👍🏽 🇫🇷 👨‍👩‍👧"),
    ],
)
def test_tokenising(text, tokens):
    assert tokenise(text, BUILT_IN) == tokens.split()


@given(st.text())
def test_any_text_can_be_preprocessed(text):
    assert all(token.text.strip() and token.lemma for token in preprocess(text, BUILT_IN))


def test_lemmas_and_nouns():
    tokens = preprocess("@ann The dogs WERE eating apples 😂", {})
    assert [token.lemma for token in tokens] == ["@user", "the", "dog", "be", "eat", "apple", "😂"]
    assert [token.text for token in tokens if token.tag.startswith("NN")] == ["dogs", "apples"]


def test_unigrams_need_three_occurrences_in_training():
    group, _ = fitted("unigrams", ["cat cats dog", "cat dog"])
    assert group.state["terms"] == ["cat"]
    unseen = pd.DataFrame({"text": ["dog dog dog", "cat dog"]})
    assert group.transform(unseen).toarray().tolist() == [[0], [1]]


def test_bigrams():
    assert fitted("bigrams", ["Who cares", "who cared", "Who cares now"])[0].state["terms"] == ["who care"]


def test_attributes_are_those_of_the_sentence_that_asks():
    group, matrix = fitted("attributes", ["@ann What a day. So why don't you never ask who? No"])
    found = dict(zip(group.state["terms"], matrix.toarray()[0], strict=True))
    assert found == {"starts @user so": 1, "starts so why": 1, "asks why": 1, "negation": 2}


def test_what_follows_the_question():
    assert counts("post_question", "😂 Why? Because 😂👍🏽 :)") == [1, 1, 3]
    assert counts("post_question", "😂 Why? #because") == counts("post_question", "No question") == [0, 0, 0]


def test_subjectivity(tmp_path):
    (tmp_path / "mpqa.tff").write_text("type=strongsubj len=1 word1=hate\ntype=weaksubj len=1 word1=long\n")
    text = "I HATED it, sooo long, so long!! 1000?!"
    assert counts("subjectivity", text, mpqa=str(tmp_path / "mpqa.tff")) == [1, 1, 3, 1, 2]
    assert "awful" in subjective_words("").first


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("mrc.csv", "word,fam,cnc\nCAT,600,610\nIDEA,400,250\nYURT,-,500\n"),
        (
            "mrc2.dct",
            "".join(
                f"{'0' * 25}{n}{' ' * 20}{w}|x|\n"
                for w, n in [("CAT", 600610), ("IDEA", 400250), ("YURT", 100500)]
            ),
        ),
    ],
)
def test_specificity_from_mrc(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert counts("specificity", "cats idea idea yurt", norms=str(tmp_path / name)) == [3, 2]


def test_the_real_lexicons(real_data):
    assert "abhor" in subjective_words(str(real_data / "lexicons/subjclueslen1-HLTEMNLP05.tff")).first
    familiar, concrete, note = specific_words(str(real_data / "lexicons/Brysbaert_concreteness.txt"))
    assert "spoon" in concrete and "idea" in familiar - concrete and "stand in for MRC's familiarity" in note


def test_a_file_of_acronyms(tmp_path):
    (tmp_path / "list.txt").write_text('AMA: ask me anything\nRT – retweet\n"CC","carbon copy"\n\n', "utf-8")
    expected = {"ama": "ask me anything", "rt": "retweet", "cc": "carbon copy"}
    assert read_acronyms(str(tmp_path / "list.txt")) == expected


@pytest.mark.parametrize("read", [read_acronyms, subjective_words, specific_words])
def test_a_wrong_file_is_refused(tmp_path, read):
    (tmp_path / "wrong.csv").write_text("word\ncat\n")
    for name in ("wrong.csv", "absent.csv"):
        with pytest.raises(UserError, match=name):
            read(str(tmp_path / name))


def test_embeddings_average_the_known_words(tmp_path):
    (tmp_path / "glove.txt").write_text("dog 2 0\nthe 0 4\n")
    vectors = str(tmp_path / "glove.txt")
    assert fitted("embedding", ["The dog barked", "#tag"], vectors=vectors)[1].tolist() == [[1, 2], [0, 0]]
    assert fitted("nouns", ["The dog barked"], small_vectors=vectors)[1].tolist() == [[2, 0]]


def test_lda_tells_two_subjects_apart():
    _, topics = fitted("lda", ["goal team match goal team", "cake oven sugar cake oven"] * 20)
    assert topics.shape == (40, 25) and topics[0].argmax() == topics[2].argmax() != topics[1].argmax()


@pytest.mark.parametrize("name", ["trigrams", "lda:reply"])
def test_an_unknown_group_is_refused(name):
    with pytest.raises(UserError, match=name):
        fitted(name, ["Why?"])
