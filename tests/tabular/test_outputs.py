"""Tables of systems' outputs, in the shapes that people keep them in."""

import json
import random

import pytest

from agreement.systems import coding
from errors import UserError
from tabular.reading import Unclear
from tabular.systems.outputs import EMPTY, MAX_SYSTEMS, OutputReading, read_outputs
from tabular.systems.outputs_fields import other_columns
from tabular.systems.outputs_kind import are_outputs
from tabular.systems.outputs_notes import notes_on, self_naming
from tests.support.outputs import write_csv

LONG = "prompt,system,output\nWhy?,A,So.\nWhy?,B,No.\nHow?,A,Thus.\nHow?,B,Well.\n"


@pytest.fixture
def read(tmp_path):
    def run(text, **said):
        (tmp_path / "o.csv").write_text(text, encoding="utf-8")
        return read_outputs([tmp_path / "o.csv"], OutputReading(**said))

    return run


def texts(outputs):
    return [{system: output.text for system, output in p.outputs.items()} for p in outputs.prompts]


@pytest.mark.parametrize("seed", range(8))
def test_rows_columns_and_files_give_the_same_outputs(tmp_path, seed):
    draw = random.Random(seed)
    systems = draw.sample(["GPT-4o", "Llama 3, tuned", "naïve", "T5 <b>", "base_line"], draw.randint(2, 5))
    words = ["a, b", '"so"', "x\ny", "é", "1;2", "# no"]
    wanted = [{s: " ".join(draw.choices(words, k=3)) + f" {p}" for s in systems} for p in range(5)]
    long = [
        {"Instruction": f"Say {p}?", "Generator": system, "Output": text}
        for p, own in enumerate(wanted)
        for system, text in own.items()
    ]
    wide = [{"prompt": f"Say {p}?", "reference": f"Said {p}", **own} for p, own in enumerate(wanted)]
    for system in systems:
        own = [{"question": f"Say {p}?", "response": each[system]} for p, each in enumerate(wanted)]
        (tmp_path / f"{system}.json").write_text(json.dumps(own))
    ways = [
        [write_csv(tmp_path / "l.csv", long)],
        [write_csv(tmp_path / "w.csv", wide)],
        tmp_path.glob("*.json"),
    ]
    for paths in map(list, ways):
        assert texts(outputs := read_outputs(paths)) == wanted
        assert texts(read_outputs(paths, outputs.reading)) == wanted
        assert read_outputs(paths, OutputReading(systems=",".join(systems[:2]))).systems == sorted(
            systems[:2], key=str.casefold
        )


@pytest.mark.parametrize(
    ("text", "part", "answer", "wanted"),
    [
        (LONG + "How?,B,Again.\n", "samples", "first", {"A": "Thus.", "B": "Well."}),
        (LONG + "How?,B,Again.\n", "samples", "last", {"A": "Thus.", "B": "Again."}),
        (LONG + "How?,B,Again.\n", "samples", "all", {"B": "Again."}),
        (LONG.replace("How?,B", "How?,b"), "alike_names", "same", {"A": "Thus.", "B": "Well."}),
        (LONG.replace("How?,B", "How?,b"), "alike_names", "apart", {"A": "Thus.", "b": "Well."}),
        ("prompt_id,prompt,system,output\n1,Why?,A,So.\n1,How?,B,No.\n", "prompt_id", "none", {"B": "No."}),
        ("prompt,A,B\nWhy?,So.,No.\nHow?,Thus.,\n", "empty", "output", {"A": "Thus.", "B": EMPTY}),
        ("prompt,A,B\nWhy?,So.,No.\nHow?,Thus.,\n", "empty", "missing", {"A": "Thus."}),
        ("prompt,system,model,output\nWhy?,Be brief.,A,So.\n", "system", "model", {"A": "So."}),
        (LONG.replace("system", "who"), "system", "who", {"A": "Thus.", "B": "Well."}),
        (LONG.replace("prompt", "asked"), "prompt", "Asked", {"A": "Thus.", "B": "Well."}),
    ],
)
def test_a_doubt_is_a_question_whose_answer_settles_it(read, text, part, answer, wanted):
    with pytest.raises(Unclear, match="--" + part.replace("_", "-")) as doubt:
        read(text)
    assert answer.lower() in doubt.value.choices
    assert texts(read(text, **{part: answer}))[-1] == wanted


def test_a_repeated_row_is_no_doubt_and_several_samples_are_one_prompt(read):
    assert texts(read(LONG + "How?,B,Well.\n")) == texts(read(LONG))
    assert [p.id for p in read(LONG + "How?,B,Again.\n", samples="all").prompts] == ["1", "2", "2"]


def test_the_blanks_that_a_system_starts_with_do_not_give_it_away(read):
    outputs = read('prompt,system,output\nWhy?,A," So. "\nWhy?,B,"\n\nSo.\n"\nWhy?,C\x1b,"    return 1"\n')
    assert texts(outputs) == [{"A": "So.", "B": "So.", "C": "    return 1"}]


def test_an_input_is_part_of_its_instruction_and_a_rows_own_id_is_no_prompts(read):
    outputs = read(
        "id,instruction,input,model,output\n1,Sum,1+1,A,2\n2,Sum,1+1,B,3\n3,Sum,2+2,A,4\n4,Sum,2+2,B,5\n"
    )
    assert texts(outputs) == [{"A": "2", "B": "3"}, {"A": "4", "B": "5"}]
    assert outputs.roles.prompt == ["instruction", "input"]


def test_numbers_categories_and_references_are_no_systems(read):
    rows = "".join(f"Source {n},Ref {n},news,One {n},Two {n},0.{n},0.{n + 1}\n" for n in range(4))
    outputs = read("source,reference,genre,DeepL,Ours,DeepL BLEU,bleu_ours\n" + rows)
    assert outputs.systems == ["DeepL", "Ours"]
    assert other_columns(outputs) == ({"reference": 1, "genre": 2}, {"bleu": {"DeepL": 5, "Ours": 6}})


def test_what_cannot_be_read_says_why(read, tmp_path):
    with pytest.raises(Unclear, match=r"no system named 'C'.*from A, B"):
        read(LONG, systems="a,C")
    with pytest.raises(UserError, match="holds pairs already"):
        read("prompt,model_a,response_a,model_b,response_b\nWhy?,A,So.,B,No.\n")
    with pytest.raises(UserError, match="row 6: the prompt is empty"):
        read(LONG + ",A,Hm.\n")
    with pytest.raises(Unclear, match="Every output"):
        read("prompt,system,output\nWhy?,A,\nWhy?,B,\n")
    files = [write_csv(tmp_path / f"{n}.csv", [{"prompt": "Why?", n: "So."}]) for n in ("output", "response")]
    with pytest.raises(UserError, match=r"output\.csv has no column named response"):
        read_outputs(files)


def test_notes_say_what_is_missing_empty_equal_and_not_blind(read):
    outputs = read(
        "prompt,system,output\nWho?,Vicuna 13B,I am Vicuna.\nWho?,command,Run this command.\n"
        "Who?,base,I was trained by OpenAI.\nIs OpenAI big?,base,It was made by OpenAI.\nIs OpenAI big?,command,\n"
        "Why?,base,So.\nWhy?,command,So.\n"
    )
    assert list(self_naming(outputs)) == [
        ("Vicuna 13B", "1", "I am Vicuna"),
        ("base", "1", "trained by OpenAI"),
    ]
    lacking, empty, named, equal = notes_on(outputs, are_set_together=True)
    assert lacking.endswith("3 prompts: 2 for Vicuna 13B.") and empty.endswith("1 for command.")
    assert "not blind" in named and "the same: 1." in equal


@pytest.mark.parametrize(
    ("text", "is_plainly"),
    [
        (LONG, True),
        (LONG + "How?,B,Again.\n", True),
        ("prompt,gpt-4,claude\nWhy?,So.,No.\n", True),
        ("prompt,model,response\nWhy?,A,So.\nHow?,B,Thus.\n", False),
        ("prompt,model,response,label\nWhy?,A,So.,good\nWhy?,B,No.,bad\n", False),
        ("prompt,response_a,response_b,model_a,model_b\nWhy?,So.,No.,A,B\n", False),
        ("question,context,text\nWhy?,Because.,So.\n", False),
    ],
)
def test_only_what_plainly_is_outputs_is_taken_for_them(tmp_path, text, is_plainly):
    (tmp_path / "o.csv").write_text(text)
    assert are_outputs([tmp_path / "o.csv"]) == is_plainly


def test_no_more_systems_are_read_than_can_be_ranked():
    assert MAX_SYSTEMS == coding.MAX_SYSTEMS


def test_votes_are_not_taken_for_outputs(read):
    with pytest.raises(UserError, match="holds votes"):
        read("prompt,left,right,winner\n1,Alpaca,Vicuna,left\n2,Koala,Dolly,tie\n")


def test_a_system_that_always_refuses_is_not_passed_over(read):
    table = "question,gpt4,gpt4_bleu,claude,llama,rationale\nWhy?,So.,1,Thus.,No.,Short\nHow?,Well.,2,Fine.,No.,Long\n"
    with pytest.raises(Unclear, match="--output gpt4,claude,llama if it does"):
        read(table)


def test_a_chat_message_gives_only_its_text(tmp_path):
    replies = {"A": {"role": "assistant", "content": "So.", "model": "A"}, "B": '{"content": "No."}'}
    rows = [{"prompt": "Why?", "model": system, "response": reply} for system, reply in replies.items()]
    (path := tmp_path / "o.json").write_text(json.dumps(rows))
    [prompt] = read_outputs([path]).prompts
    assert [output.text for output in prompt.outputs.values()] == ["So.", replies["B"]]


def test_an_end_of_text_token_does_not_give_a_system_away(read):
    outputs = read(
        "prompt,system,output\nWhy?,A,So. </s>\nWhy?,B,<s>No</s>\nHow?,A,<|im_end|>\nHow?,B,a<eos>b\n"
    )
    assert texts(outputs) == [{"A": "So.", "B": "<s>No</s>"}, {"A": EMPTY, "B": "a<eos>b"}]
    assert "as they would give a system away: 2 for A." in " ".join(notes_on(outputs, True))
