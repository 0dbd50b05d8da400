"""Reading files of votes on systems."""

import csv
import json
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from errors import UserError
from tabular.systems.reading import SystemsReading
from tabular.systems.vote_files import read_system_votes, tables_of_votes
from tabular.table import Table

MQM = "system\tdoc\tdocSegId\tglobalSegId\trater\tsource\ttarget\tcategory\tseverity\tmetadata"


@pytest.fixture
def read(tmp_path):
    def run(*rows, name="votes.csv", outputs=None, **parts):
        with (path := tmp_path / name).open("w", newline="") as file:
            if isinstance(rows[0], str):
                file.write("\n".join(rows))
            else:
                csv.writer(file).writerows(rows)
        reading = SystemsReading(**parts)
        return read_system_votes(tables_of_votes([path], reading), reading, outputs)

    return run


def cells(read, *columns):
    [votes] = read.questions.values()
    return (
        votes[columns[0]].tolist() if len(columns) == 1 else list(map(tuple, votes[list(columns)].to_numpy()))
    )


def arena(*winners):
    return [
        ("question_id", "model_a", "model_b", "winner"),
        *((n, "x", "y", w) for n, w in enumerate(winners)),
    ]


def rated(*scores):
    return [("prompt", "system", "score"), *((n // 2, "xy"[n % 2], score) for n, score in enumerate(scores))]


@pytest.mark.parametrize(
    "winners",
    [
        ("model_a", "model_b", "tie (bothbad)"),
        ("A", "b", "Tie"),
        ("left", "Right", "draw"),
        ("first", "second", "both"),
        ("x", "Y", "tie"),
        ("Response A", "Model B", "about the same"),
        ("A much better", "slightly prefer B", "equally good"),
        ("A+", "B", "neither"),
        ("[[A>>B]]", "[[B>A]]", "[[A=B]]"),
        ('["A"]', "A<B", "no preference"),
    ],
)
def test_ways_to_name_a_winner(read, winners):
    assert cells(read(*arena(*winners)), "won") == [1, 0, 0.5]


@pytest.mark.parametrize("winner", ["A is worse", "not A", "None", "z", "A and B"])
def test_any_other_winner_is_a_question(read, winner):
    with pytest.raises(UserError, match=r"row 4: the winner .*--match"):
        read(*arena("model_a", "model_b", winner))


def test_numbers_name_no_side_until_they_are_matched(read):
    with pytest.raises(UserError, match="--match 0=a --match 1=b"):
        read(*arena(0, 1, 1))
    assert cells(read(*arena(0, "1.0"), match={"0": "b", "1": "a"}), "won") == [0, 1]
    graded = {"-3..-1": "a", "0": "tie", "1..3": "b"}
    assert cells(read(*arena(-3, -1, 0, 2), match=graded), "won") == [1, 1, 0.5, 0]


def test_a_label_follows_its_column_when_the_sides_are_swapped(read):
    votes = read(*arena("A", "model_a", "B"), a="model_b", b="model_a")
    assert cells(votes, "a", "won") == [("y", 0), ("y", 0), ("y", 1)]


def test_systems_named_as_sides_are_a_question(read):
    rows = ["prompt,left,right,winner", "1,A,B,A", "2,B,A,A", "3,B,A,tie"]
    with pytest.raises(UserError, match="--winner-is system"):
        read(*rows)
    assert cells(read(*rows, winner_is="system"), "won") == [1, 0, 0.5]
    assert cells(read(*rows, winner_is="side"), "won") == [1, 1, 0.5]
    assert cells(read(*rows, "4,C,B,C"), "won") == [1, 0, 0.5, 1]
    assert cells(read(*rows, "4,C,B,A"), "won") == [1, 1, 0.5, 1]


def test_a_column_of_ticks_for_each_outcome(read):
    rows = ["prompt,model_a,model_b,winner_model_a,winner_model_b,winner_tie", "p,x,y,1,0,0", "q,x,y,0,0,1"]
    assert cells(read(*rows, "r,x,y,0,1,0"), "won") == [1, 0.5, 0]
    with pytest.raises(UserError, match="row 4: just one"):
        read(*rows, "r,x,y,1,1,0")


def test_winner_and_loser_say_nothing_of_position(read):
    [votes] = read("prompt,winner,loser", "1,x,y", "2,y,x").questions.values()
    assert votes["won"].tolist() == [1, 1]
    assert "a_first" not in votes


def test_a_winner_and_a_loser_may_have_tied(read):
    assert cells(read("prompt,winner,loser,tie", "1,x,y,False", "2,y,x,True", "3,y,x,"), "won") == [1, 0.5, 1]


def test_counts_of_votes_are_not_single_votes(read):
    with pytest.raises(UserError, match="seems to count votes"):
        read("model_a,model_b,winner,count", "x,y,model_a,30", "x,y,model_b,2")


def test_a_percentage_among_shares_is_a_question(read):
    with pytest.raises(UserError, match="'85%' is not a number"):
        read(*rated(0.6, "85%"))


def test_mt_bench_counts_turns_as_one_prompt_and_only_the_assistants_words(read):
    chat = [{"role": "user", "content": "a long question"}, {"role": "assistant", "content": "four"}]
    row = {"question_id": 81, "model_a": "x", "model_b": "y", "winner": "model_b", "judge": "expert_0"}
    row |= {"conversation_a": chat, "conversation_b": chat * 2}
    votes = read(*(json.dumps(row | {"turn": turn}) for turn in (1, 2)), name="votes.jsonl")
    assert cells(votes, "prompt", "worker", "a_length", "b_length") == [("81", "expert_0", 4, 8)] * 2
    assert votes.notes == votes.assumed


def test_each_row_that_is_left_out_is_counted(read):
    votes = read("prompt,a,b,winner,status", "1,x,y,a,ok", "2,x,x,a,ok", "3,x,y,NA,ok", "4,x,y,b,Rejected")
    assert cells(votes, "prompt") == ["1"]
    assert [note[-7:-2] for note in votes.notes if "left out: 1 " in note] == ["row 4", "row 5", "row 3"]


def test_a_vote_without_its_system_is_refused(read):
    with pytest.raises(UserError, match="row 3: the vote has no system"):
        read("prompt,system,score", "1,x,3", "1,,4")


@pytest.mark.parametrize(
    ("typed", "numbers"),
    [
        (["2,5", "3,125", "NA", "-"], [2.5, 3.125]),
        (["4 - good", "1 (bad)", "Fair (3)", "2"], [4, 1, 3, 2]),
        (["4/5", "2 / 5", "85%", "−2"], [4, 2, 85, -2]),
        (["-1", "0", "1", "1"], [-1, 0, 1, 1]),
        (["Yes", "no", "", "yes"], [1, 0, 1]),
    ],
)
def test_ways_to_write_a_score(read, typed, numbers):
    assert cells(read(*rated(*typed)), "score") == numbers


@pytest.mark.parametrize("odd", ["good", "3-4", "1,500", "inf", "99", "3 or 4"])
def test_a_doubtful_score_is_a_question(read, odd):
    with pytest.raises(UserError, match="--match"):
        read(*rated(1, 2, 3, odd))
    assert cells(read(*rated(1, 2, 3, odd), match={odd: ""}), "score") == [1, 2, 3]


def test_a_column_for_each_system_is_asked_about_and_keeps_its_heading(read):
    rows = ["prompt,GPT-4,Llama 2", "p,5,3", "q,4,"]
    with pytest.raises(UserError, match="--systems gpt_4,llama_2"):
        read(*rows)
    votes = read(*rows, systems="gpt_4,llama_2")
    assert cells(votes, "prompt", "system", "score") == [
        ("p", "GPT-4", 5),
        ("q", "GPT-4", 4),
        ("p", "Llama 2", 3),
    ]
    assert read(*rows, systems="GPT-4,Llama 2", cells_are="ranks").kind == "rankings"


@pytest.mark.parametrize("order", ["x > y = z", '["x", ["y", "z"]]', "x; y=z", "x -> y ~ z"])
def test_ordered_lists(read, order):
    votes = read(("prompt", "ranking"), ("p", order), ("q", ""), separator="comma")
    assert cells(votes, "system", "rank") == [("x", 1), ("y", 2), ("z", 2)]


@pytest.mark.parametrize("order", ["x >= y > z", "z < y < x", "x > z < y", "x, y, z"])
def test_a_list_in_another_notation_is_refused(read, order):
    with pytest.raises(UserError, match=r"row 3: write .* as A > B = C"):
        read(("prompt", "ranking"), ("p", "x > y > z"), ("q", order), separator="comma")


@pytest.mark.parametrize(
    ("column", "rated", "other"),
    [("type", "SYSTEM", "BAD_REF"), ("itemType", "TGT", "BAD"), ("isDocScore", "False", "True")],
)
def test_direct_assessments_leave_out_controls_and_whole_documents(read, column, rated, other):
    votes = read(f"seg_id,system,score,{column}", f"1,x,80,{rated}", f"1,x,5,{other}", f"1,y,60,{rated}")
    assert cells(votes, "score") == [80, 60]
    assert "left out: 1 " in votes.notes[-1]
    assert cells(read("seg_id,system,score,type", "1,x,80,GOOD", "1,y,5,BAD"), "score") == [80, 5]


def test_an_id_that_systems_share_may_be_the_prompt(read):
    with pytest.raises(UserError, match="--prompt id"):
        read("id,model_id,coherence", "a,x,1", "a,y,2")
    assert not read("id,model_id,coherence", "a,x,1", "b,y,2").reading.prompt


def test_a_table_of_outputs_is_not_ranked_by_its_latency(read):
    with pytest.raises(UserError, match="what holds the scores"):
        read("prompt,model,output,latency_ms", "p,x,Hi,120", "p,y,Ho,300")


def test_a_column_for_each_worker(read):
    rows = ["prompt,system,rater1,rater2", "p,x,5,4", "p,y,3,"]
    with pytest.raises(UserError, match="--worker rater1,rater2"):
        read(*rows)
    votes = read(*rows, worker="rater1,rater2")
    assert cells(votes, "worker", "system", "score") == [
        ("rater1", "x", 5),
        ("rater1", "y", 3),
        ("rater2", "x", 4),
    ]
    assert read(*rows, **votes.reading.parts()).reading == votes.reading
    pairs = read("prompt,model_a,model_b,Ann,Bob", "p,x,y,A,tie", "q,x,y,B,A", worker="Ann,Bob")
    assert cells(pairs, "worker", "won") == [("ann", 1), ("ann", 0), ("bob", 0.5), ("bob", 1)]


def test_a_pair_in_both_orders_shows_no_missed_column(read):
    rows = [f"{p},{a},{b},a,{a}" for p in "pq" for a, b in ("xy", "yx")]
    assert len(cells(read("prompt,a,b,winner,shown_first", *rows), "won")) == 4


def test_rows_of_ranks_must_tell_their_rankings_apart(read):
    rows = ["prompt,system,rank,screen", "p,x,1,1", "p,y,1,1", "p,x,2,2", "p,y,1,2"]
    with pytest.raises(UserError, match=r"row 4: 'x' stands twice.*--vote"):
        read(*rows)
    assert cells(read(*rows, vote="screen"), "vote") == [0, 0, 1, 1]


def test_several_columns_make_one_prompt_and_none_is_said(read):
    rows = ["talk,line,system,score", "a,1,x,1", "b,1,x,2", "a,\uff11,y,3"]
    assert cells(read(*rows, prompt="talk,line"), "prompt") == ["a:1", "b:1", "a:1"]
    assert "give --prompt" in read(*rows).notes[0]


def test_spellings_of_a_system_are_one_unless_they_meet(read):
    rows = ["prompt,a,b,winner", "1,GPT 4,y,a", "2,y,gpt  4,a", "3,GPT 4 ,y,b"]
    assert set(cells(read(*rows, "4,x,y.,a"), "b")) == {"y", "GPT 4"}
    assert cells(read(*rows), "a", "b") == [("GPT 4", "y"), ("y", "GPT 4"), ("GPT 4", "y")]
    assert cells(read(*rows, "4,GPT 4,gpt  4,a"), "b")[-1] == "gpt  4"


def test_spellings_of_a_worker_are_one_unless_they_judged_the_same(read):
    rows = ["prompt,worker,system,score", "1,Zoë,x,1", "2,zoe\u0308,x,2", "3,ZOË.,x,3"]
    assert set(cells(read(*rows), "worker")) == {"Zoë"}
    assert len(set(cells(read(*rows, "1,zoë,x,4"), "worker"))) == 3


def test_repeats_all_count_unless_the_later_is_wanted(read):
    rows = ["prompt,worker,a,b,winner", "1,w,x,y,a", "1,w,y,x,a", "1,v,x,y,a"]
    assert "--repeats last" in read(*rows).notes[-1]
    assert cells(read(*rows, repeats="last"), "worker", "a") == [("w", "y"), ("v", "x")]


@pytest.mark.parametrize(
    ("column", "flag"), [("criterion", "--each criterion"), ("turker", "--worker turker")]
)
def test_a_column_that_explains_the_repeats_is_asked_about(read, column, flag):
    rows = [("prompt", "system", column, "score"), *((p, s, c, 3) for p in "pq" for s in "xy" for c in "mn")]
    with pytest.raises(UserError, match=flag):
        read(*rows)
    assert list(read(*rows, each=column).questions) == ["m", "n"]


def test_models_that_rated_are_not_taken_for_systems(read):
    rows = [("prompt", "model", "system", "score"), *((p, m, s, 3) for p in "pq" for s in "xy" for m in "mn")]
    reading = read(*rows).reading
    assert (reading.system, reading.worker) == ("system", "model")
    assert not read(rows[0], *(row for row in rows if row[1:3] in (("m", "x"), ("n", "y")))).reading.worker


def test_outputs_join_by_the_column_that_has_the_votes_prompts(read, tmp_path):
    outputs = tmp_path / "outputs.csv"
    outputs.write_text("prompt_id,prompt,system,output,bleu\n0,Hi,X,abc,.5\n0,Hi,y,a,.2\n1,Bye,x,ab,.1\n")
    votes = read(*arena("a", "b"), outputs=outputs, metric="bleu")
    assert cells(votes, "a_length") == [3, 2]
    assert math.isnan(cells(votes, "b_length")[1])
    assert "lacks have no length: 1" in votes.notes[-1]
    assert set(votes.metrics["bleu"]["system"]) == {"x", "y"}


def test_mqm_quotes_are_text_even_where_rows_are_short_of_the_header(read):
    rows = [
        'x\td\t1\t0\tr\t"Go\t"Geh\tAccuracy/Omission\tmajor\t{"a": 1}',
        'x\td\t2\t0\tr\tnow"\tjetzt"\tFound\tHOTW-test\t{}',
        'x\te\t1\t0\tr\t"Hi"\t"<v>Ho</v>"\tOther\tminor\t{}',
        "x\te\t1\t0\t\tHi\tHo\t\t\t{}",
    ]
    votes = read(MQM + "\t# Documentation: elsewhere", *rows, name="mqm.tsv")
    assert cells(votes, "prompt", "severity", "length") == [
        ("d:1", "major", 4),
        ("d:2", "", 6),
        ("e:1", "minor", 4),
    ]


def test_mqm_that_was_saved_with_quoting_or_without_a_header(read):
    rows = ['x\td\t1\t1\tr\t"two\nlines"\tt\tOther\tMajor\t', "y\td\t1\t1\tr\ts\tt\tNo-error\tNo-error\t"]
    assert cells(read(MQM, *rows, name="mqm.tsv"), "system", "severity") == [("x", "Major"), ("y", "")]
    assert read(*rows, name="mqm.tsv", header="none").kind == "errors"


def test_mqm_segments_of_two_language_pairs_are_two(read):
    votes = read(
        "lp,system,seg_id,rater,category,severity", "en-de,x,1,r,Other,minor", "en-ru,x,1,r,Other,minor"
    )
    assert cells(votes, "prompt", "vote") == [("en-de:1", 0), ("en-ru:1", 1)]


NAMES = st.sampled_from(["gpt-4", "Llama 2", "é, ü", "None", "7"])
SPELLINGS = st.sampled_from([("model_a", "model_b"), ("A", "B"), ("left", "right"), None])


@settings(max_examples=30, deadline=None, derandomize=True, database=None)
@given(st.lists(st.tuples(NAMES, NAMES, st.sampled_from([1, 0, 0.5])), min_size=1, max_size=12), SPELLINGS)
def test_every_vote_is_read_as_cast_or_counted_as_left_out(cast, spelling):
    cast = [("x", "y", 1), *cast]
    rows = [[a, b, "tie" if won == 0.5 else (spelling or (a, b))[1 - won]] for a, b, won in cast]
    table = Table("votes", ["model_a", "model_b", "winner"], rows, list(range(len(rows))))
    votes = read_system_votes([table], SystemsReading())
    kept = [vote for vote in cast if vote[0] != vote[1]]
    assert cells(votes, "a", "b", "won") == kept
    assert kept == cast or f"left out: {len(cast) - len(kept)} " in votes.notes[-1]
