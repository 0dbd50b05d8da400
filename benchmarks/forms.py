"""The forms that the benchmarks serve. Each is the same in Turnout and in Potato."""

from typing import Any, NamedTuple

REASON = "It makes a point, and wants no reply."


class Form(NamedTuple):
    # None for the preset `tweets`.
    study_file: str | None
    fields: dict[str, str]
    potato_schemes: list[dict[str, Any]]
    potato_annotations: dict[str, str]


LABEL = {"annotation_type": "radio", "name": "label", "description": "Which?", "labels": ["IQ", "RQ", "I"]}
FIVE_QUESTIONS = """
title = "Five questions"
questions = [
    { key = "label", type = "choice", prompt = "Which?", options = ["IQ", "RQ", "I"] },
    { key = "clarity", type = "scale", prompt = "How clear?", options = [1, 2, 3, 4, 5] },
    { key = "tones", type = "multi", prompt = "Its tones?", options = ["Angry", "Funny", "Kind", "Sad"] },
    { key = "share", type = "number", prompt = "How sure?", min = 0, max = 100 },
    { key = "why", type = "text", prompt = "Why?" },
]
"""
FORMS = {
    "one question": Form(None, {"q1": "IQ"}, [LABEL], {"label:IQ": "IQ"}),
    "five questions": Form(
        FIVE_QUESTIONS,
        {"q1": "IQ", "q1-2": "3", "q1-3_1": "Angry", "q1-3_2": "Funny", "q1-4": "40"}
        | {"q1-5": REASON, "q1-5_keys": f"{len(REASON)},0,0"},
        [
            LABEL,
            {"annotation_type": "likert", "name": "clarity", "description": "How clear?", "size": 5}
            | {"min_label": "1", "max_label": "5"},
            {"annotation_type": "multiselect", "name": "tones", "description": "Its tones?"}
            | {"labels": ["Angry", "Funny", "Kind", "Sad"]},
            {"annotation_type": "number", "name": "share", "description": "How sure?"},
            {"annotation_type": "text", "name": "why", "description": "Why?"},
        ],
        {"label:IQ": "IQ", "clarity:3": "3", "tones:Angry": "Angry", "tones:Funny": "Funny"}
        | {"share:number": "40", "why:text_box": REASON},
    ),
}
