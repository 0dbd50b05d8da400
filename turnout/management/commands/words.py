from typing import Any

import tomli_w

from annotation.words import ENGLISH
from turnout.command import Result, TurnoutCommand


class Command(TurnoutCommand):
    uses_database = False

    def run(self, **options: Any) -> Result:
        return {"words": dict(ENGLISH)}

    def describe(self, result: Result) -> str:
        return tomli_w.dumps(result)
