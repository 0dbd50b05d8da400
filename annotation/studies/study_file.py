"""A study as one TOML file: its design, and the dataset that it is drawn from."""

import re
import tomllib
from typing import Any

import msgspec
import tomli_w

from annotation.models import Dataset, Study
from annotation.questions.task import SURVEYS
from annotation.studies.design import Design, checked, design_of, written
from annotation.validation import BadDesign
from errors import UserError

FINGERPRINT_LENGTH = 32


class StudyFile(msgspec.Struct):
    design: Design
    dataset: str
    fingerprint: str

    def check_against(self, dataset: Dataset) -> None:
        if not dataset.fingerprint.startswith(self.fingerprint):
            raise UserError(
                f"The dataset {dataset} differs from the one that this file was made on, so the items would too: "
                "import the same files with the same settings, or delete the line `fingerprint`."
            )


def write_study_file(study: Study) -> str:
    """A study's design as TOML, without the settings that are at their defaults."""
    design = written(design_of(study))
    # Only a dataset that has all of its file's columns has a fingerprint of them too.
    length = FINGERPRINT_LENGTH if study.dataset.columns.whole else FINGERPRINT_LENGTH // 2
    source = {"dataset": study.dataset.name, "fingerprint": study.dataset.fingerprint[:length]}
    parts = {part: design.pop(part, []) for part in ("questions", *SURVEYS)}
    tables = [
        f"[[{part}]]\n{_as_keys(question)}" for part, questions in parts.items() for question in questions
    ]
    return "\n".join([tomli_w.dumps(source | design, multiline_strings=True), *tables])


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

    ordered = {"key": settings["key"]} | settings
    return "".join(f"{name} = {inline(value)}\n" for name, value in ordered.items())


def read_study_file(text: str, name: str) -> StudyFile:
    """Parse and check a study file. An error names its line."""
    try:
        fields = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise UserError(f"{name} is not valid TOML: {error}.") from None
    dataset, fingerprint = (str(fields.pop(key, "")) for key in ("dataset", "fingerprint"))
    try:
        return StudyFile(checked(fields), dataset, fingerprint)
    except BadDesign as bad:
        raise located(bad, text, name) from None


def located(bad: BadDesign, text: str, name: str) -> UserError:
    """A fault in a study file, with the file's name and the setting's line."""
    return UserError(f"{name}{_line_of(bad.field, text, tomllib.loads(text))}: {bad}")


def _line_of(field: str, text: str, fields: dict[str, Any]) -> str:
    """ ", line N" for a path such as `checks[2].label`. tomllib keeps no positions, so this looks for the key."""
    key, index = re.match(r"([^\[.]*)(?:\[(\d+)\])?", field).groups()  # type: ignore[union-attr]
    # Multi-line texts are blanked, since they may hold lines that look like keys.
    plain = re.sub(r'(?s)""".*?"""|\'\'\'.*?\'\'\'', lambda found: "\n" * found[0].count("\n"), text)
    name = re.escape(key)
    places = [
        found.start(1) for found in re.finditer(rf"(?m)^[ \t]*(\[\[\s*{name}\s*\]\]|\"?{name}\"?\s*=)", plain)
    ]
    if not (key and places):
        return ""
    place = places[min(int(index or 0), len(places) - 1)]
    if index and len(places) == 1 and not plain.startswith("[[", place):
        entries = [found.start() for found in re.finditer(r"\{", plain) if found.start() > place]
        place = (
            entries[int(index)] if int(index) < len(entries) and isinstance(fields[key][0], dict) else place
        )
    if (index and len(places) > 1) or plain.startswith("[[", place):
        # Within its own table, the setting has a line too.
        setting = re.escape(re.sub(r"^[^.]*\.?|[.\[].*", "", field))
        table = re.compile(r"(?m)^[ \t]*\[\[").search(plain, place + 2)
        own = re.compile(rf"(?m)^[ \t]*({setting}\s*=)").search(
            plain, place, table.start() if table else len(plain)
        )
        place = own.start(1) if setting and own else place
    return f", line {plain.count(chr(10), 0, place) + 1}"
