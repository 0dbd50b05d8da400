"""A study as one TOML file: its design, the dataset that it is drawn from, and how that was read."""

import re
import tomllib
from typing import Any

import msgspec
import tomli_w

from annotation.datasets.differences import differences
from annotation.datasets.fingerprints import fits, for_study_file
from annotation.datasets.recipe import IMPORTERS, Recipe, recipe_of
from annotation.models import Dataset, Study
from annotation.questions.task import SURVEYS
from annotation.studies.design import Design, checked, design_of, with_settings, written
from annotation.studies.fixed_settings import OF_A_ROUND
from annotation.studies.system_fitting import require_directions
from annotation.validation import BadDesign, convert
from errors import UserError


class OtherData(UserError):
    """Data is not what a study file was made on. `problem` says how it differs, and names no command."""

    def __init__(self, problem: str, command: str) -> None:
        self.problem = problem
        how = (
            f"Import the same files with `{command}`"
            if command
            else "Import the same files with the same settings"
        )
        super().__init__(f"{problem}. {how}, or delete the line `fingerprint` to use this data.")


class StudyFile(msgspec.Struct):
    design: Design
    dataset: str
    fingerprint: str
    reading: Recipe | None = None

    def check_against(self, dataset: Dataset) -> None:
        self.check(f"The dataset {dataset}", dataset.fingerprint, recipe_of(dataset))

    def check(self, data: str, fingerprint: str, found: Recipe | None) -> None:
        """Refuse data that would give another study."""
        if not fits(self.fingerprint, fingerprint):
            clauses = differences(found, self.reading) if found and self.reading else []
            how = f": {'; '.join(clauses)}" if clauses else ", so the items would too"
            problem = f"{data} differs from the one that this file was made on{how}"
            raise OtherData(problem, self.reading.command() if self.reading else "")


def write_study_file(study: Study) -> str:
    """The design of the round that a study stands for as TOML, without the settings that are at their defaults."""
    design = written(design_of(study))
    source = {"dataset": study.dataset.name, "fingerprint": for_study_file(study.dataset)}
    parts = {part: design.pop(part, []) for part in ("questions", *SURVEYS)}
    tables = [
        f"[[{part}]]\n{_as_keys({'key': question['key']} | question)}"
        for part, questions in parts.items()
        for question in questions
    ]
    if (systems := design.pop("systems", None)) is not None:
        # It may name a question that only another round asks.
        known = {*study.task.by_key, *systems.get("metrics", ())}
        lower = [key for key in systems.pop("lower_is_better", ()) if key in known]
        tables.append(f"[systems]\n{_as_keys(systems | ({'lower_is_better': lower} if lower else {}))}")
    if recipe := recipe_of(study.dataset):
        reading = recipe.parts()
        first = {part: reading[part] for part in ("importer", "files") if part in reading}
        tables.append(f"[reading]\n{_as_keys(first | reading)}")
    settings = tomli_w.dumps(source | design, multiline_strings=True)
    if study.round > 1:
        settings = (
            f"# Round {study.round}. A study that is made from this file draws its own items.\n{settings}"
        )
    return "\n".join([settings, *tables])


def _as_keys(settings: dict[str, Any]) -> str:
    """A table's settings, each under its own key, as people write a question."""

    def inline(value: Any) -> str:
        if isinstance(value, dict):
            pairs = (
                f"{tomli_w.dumps({key: 0}).rpartition(' = ')[0]} = {inline(v)}" for key, v in value.items()
            )
            return f"{{ {', '.join(pairs)} }}"
        if isinstance(value, list | tuple):
            entries = list(map(inline, value))
            if sum(map(len, entries)) < 80:
                return f"[{', '.join(entries)}]"
            return "[\n" + "".join(f"    {entry},\n" for entry in entries) + "]"
        return tomli_w.dumps({"v": value}).removeprefix("v = ").rstrip("\n")

    return "".join(f"{name} = {inline(value)}\n" for name, value in settings.items())


def read_study_file(text: str, name: str, start: Design | None = None) -> StudyFile:
    """Parse and check a study file. An error names its line.

    With a `start`, the file gives changes to that. Turnout leaves defaults out of the files that it writes,
    so in one of those, a round's setting that is left out stands for its default.
    """
    try:
        fields = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise UserError(f"{name} is not valid TOML: {error}.") from None
    if start and {"fingerprint", "questions"} <= fields.keys():
        start = _without_round_settings(start)
    dataset, fingerprint = (str(fields.pop(key, "")) for key in ("dataset", "fingerprint"))
    try:
        reading = _recipe(fields.pop("reading")) if "reading" in fields else None
        design = with_settings(start, fields) if start else checked(fields)
        if "systems" in fields:
            require_directions(design.systems, {*design.by_key, *(start.by_key if start else ())})
        return StudyFile(design, dataset, fingerprint, reading)
    except BadDesign as bad:
        raise located(bad, text, name) from None


def _without_round_settings(design: Design) -> Design:
    """The design with what a round may change at its default, but for the number of items."""
    plain, names = (
        Design(title=design.title, questions=design.questions),
        {*OF_A_ROUND, "instructions"} - {"items"},
    )
    return msgspec.structs.replace(design, **{name: getattr(plain, name) for name in names})


def _recipe(table: Any) -> Recipe:
    try:
        recipe = convert(table, Recipe)
    except BadDesign as bad:
        raise bad.within("reading") from None
    if recipe.importer not in IMPORTERS:
        raise BadDesign("reading.importer", f"choose {', '.join(IMPORTERS)}")
    return recipe


def located(bad: BadDesign, text: str, name: str) -> UserError:
    """A fault in a study file, with the file's name and the setting's line."""
    return UserError(f"{name}{_line_of(bad.field, text, tomllib.loads(text))}: {bad}")


def _line_of(field: str, text: str, fields: dict[str, Any]) -> str:
    """ ", line N" for a path such as `checks[2].label`. tomllib keeps no positions, so this looks for the key."""
    key, index = re.match(r"([^\[.]*)(?:\[(\d+)\])?", field).groups()  # type: ignore[union-attr]
    # Multi-line texts are blanked, since they may hold lines that look like keys.
    plain = re.sub(r'(?s)""".*?"""|\'\'\'.*?\'\'\'', lambda found: "\n" * found[0].count("\n"), text)
    name, part = re.escape(key), "" if index else r"(?:\.\w+)?"
    places = [
        found.start(1)
        for found in re.finditer(rf"(?m)^[ \t]*(\[\[?\s*{name}\s*{part}\]|\"?{name}\"?\s*=)", plain)
    ]
    if not (key and places):
        return ""
    place = places[min(int(index or 0), len(places) - 1)]
    if index and len(places) == 1 and not plain.startswith("[[", place):
        entries = [found.start() for found in re.finditer(r"\{", plain) if found.start() > place]
        place = (
            entries[int(index)] if int(index) < len(entries) and isinstance(fields[key][0], dict) else place
        )
    if (index and len(places) > 1) or plain.startswith("[", place):
        # Within its own table, the setting has a line too.
        setting = re.escape(re.sub(r"^[^.]*\.?|[.\[].*", "", field))
        table = re.compile(rf"(?m)^[ \t]*\[(?:\[|(?!{name}\.)\w+\])").search(plain, place + 2)
        own = re.compile(rf"(?m)^[ \t]*({setting}\s*=|\[{name}\.{setting}\])").search(
            plain, place, table.start() if table else len(plain)
        )
        place = own.start(1) if setting and own else place
    return f", line {plain.count(chr(10), 0, place) + 1}"
