"""The worker's pages' own words, which a study can replace."""

import re
import tomllib
from pathlib import Path

from annotation.questions import TYPES

PLACEHOLDER = re.compile(r"\{(\w+)(?:\|([^|{}]*)\|([^|{}]*))?\}")


class Words(dict[str, str]):
    """By name, as a template looks them up."""

    def say(self, name: str, **values: object) -> str:
        """Fill in `{n}`. `{n|page|pages}` gives the first word where n is 1, and else the second."""

        def filled(found: re.Match[str]) -> str:
            if found[1] not in values:
                return found[0]
            if found[2] is None:
                return str(values[found[1]])
            return found[2] if values[found[1]] == 1 else found[3]

        return PLACEHOLDER.sub(filled, self[name])


ENGLISH = Words(tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")))
for kind in TYPES.values():
    ENGLISH.update(kind.WORDS)
