"""What annotators read, as a release may publish it: instructions, consent form and each round's questions."""

import copy
from collections.abc import Callable
from typing import Any, NamedTuple

import msgspec
import tomli_w
from msgspec.structs import replace

from annotation.models import Study
from annotation.studies.design import design_of, written
from reports.exports.rounds import rounds_of
from reports.release.quotations import Quotations

# The settings of a task that hold sentences.
PROSE = ("prompt", "help", "heading", "tie_help", "follow_up_prompt")
# Checks, known answers and the ways in. The instructions and the consent form have files of their own.
PRIVATE = ("checks", "gold", "gold_ids", "id_parameter", "completion_url", "instructions", "consent")


class Wording(NamedTuple):
    # Copies of the study as each round has it, with only what may be published.
    rounds: list[Study]
    # By version.
    instructions: dict[int, str]

    @property
    def latest(self) -> Study:
        return self.rounds[-1]

    def files(self) -> dict[str, str]:
        """By its path in the release, each text."""
        files = {instructions_path(number): text for number, text in self.instructions.items()}
        files |= {f"questions/round-{each.round}.toml": _study_file(each) for each in self.rounds}
        return files | ({"consent.md": self.latest.consent} if self.latest.consent else {})


def instructions_path(version: int) -> str:
    return f"instructions/version-{version}.md"


def wording_of(study: Study, with_text: bool) -> Wording:
    rounds = rounds_of(study)
    versions = dict(study.instructions_versions.values_list("number", "text"))
    clean: Callable[[str], str] = str
    if not with_text:
        texts = [text for each in rounds for text in _prose(msgspec.json.decode(each.task_json))]
        own = [study.title, study.description, study.consent, *versions.values()]
        clean = Quotations(study.dataset, [*texts, *own]).without
    has_any = any(text.strip() for text in versions.values())
    return Wording(
        [_public(each, clean) for each in rounds],
        {number: clean(text) for number, text in versions.items() if has_any},
    )


def _public(study: Study, clean: Callable[[str], str]) -> Study:
    questions = [replace(q, reference="", match={}, ignore_reference=False) for q in study.task.questions]
    task = _cleaned(msgspec.to_builtins(replace(study.task, questions=questions)), clean)
    view = copy.copy(study)
    view.task_json, view.scope = msgspec.json.encode(task).decode(), study.round_numbers
    view.title, view.description, view.consent = map(clean, (study.title, study.description, study.consent))
    return view


def _prose(settings: Any) -> list[str]:
    found: list[str] = []

    def note(text: str) -> str:
        found.append(text)
        return text

    _cleaned(settings, note)
    return found


def _cleaned(settings: Any, clean: Callable[[str], str]) -> Any:
    if isinstance(settings, list | tuple):
        return [_cleaned(each, clean) for each in settings]
    if not isinstance(settings, dict):
        return settings
    return {
        name: clean(value) if name in PROSE and isinstance(value, str) else _cleaned(value, clean)
        for name, value in settings.items()
    }


def _study_file(study: Study) -> str:
    settings = {name: value for name, value in written(design_of(study)).items() if name not in PRIVATE}
    return tomli_w.dumps(settings, multiline_strings=True)
