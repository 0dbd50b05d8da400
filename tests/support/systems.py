"""Small studies of systems, with votes that are stored as they are given."""

from itertools import combinations

from annotation.models import Vote
from annotation.work.workers import admit
from tests.support.studies import study_of

# The best first. Each writes so many stars, and no text names it.
STARS = {"Quartz": 3, "Onyx": 2, "Jasper": 1}
SCALE = {"key": "good", "type": "scale", "prompt": "How good?", "options": [1, 2, 3]}
COMPARE = {
    "key": "better",
    "type": "compare",
    "prompt": "Which?",
    "fields": ["output_1", "output_2"],
    "tie": True,
}
RANK = {"key": "order", "type": "rank", "prompt": "Order?", "fields": ["output_1", "output_2", "output_3"]}
SPANS = {
    "key": "errors",
    "type": "spans",
    "prompt": "Errors?",
    "field": "output",
    "options": ["Grammar", "Style"],
}


def rows(together=1, prompts=4):
    """A row for each prompt and each set of so many systems."""
    made = []
    for prompt in range(prompts):
        for systems in combinations(STARS, together):
            row = {"prompt": f"Prompt {prompt}", "topic": ["Food", "Sport"][prompt % 2]}
            for place, system in enumerate(systems[::-1] if prompt % 2 else systems, 1):
                ending = f"_{place}" if together > 1 else ""
                row[f"system{ending}"], row[f"bleu{ending}"] = system, str(STARS[system] + prompt / 10)
                row[f"output{ending}"] = f"Reply {prompt}" + " star" * STARS[system]
            made.append(row)
    return made


def systems_study(*questions, together=1, prompts=4, systems=(), **design):
    names = (
        {f"output_{n}": f"system_{n}" for n in range(1, together + 1)}
        if together > 1
        else {"output": "system"}
    )
    show = ["prompt"] if together > 1 else ["prompt", "output"]
    settings = {"show": show, "systems": {"prompt": "prompt", "names": names, **dict(systems)}} | design
    return study_of(rows(together, prompts), *questions, **settings)


def stars(item, ending=""):
    return item.fields[f"output{ending}"].count("star")


def better(item):
    return {"better": "A" if stars(item, "_1") > stars(item, "_2") else "B"}


def cast(study, who, answers, status="counted", traces=None, crowd="link"):
    """One worker's votes on every item for which `answers` gives any."""
    worker = admit(study, crowd, who)
    for item in study.dataset.items.order_by("id"):
        if given := answers(item):
            said = {"answers": given, "traces": traces(item) if traces else {}, "status": status}
            Vote.objects.create(study=study, worker=worker, item=item, round=study.round, **said)
