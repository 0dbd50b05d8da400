"""Choose one option."""

from typing import Any

from annotation.questions.listed import Listed
from annotation.questions.showing import Showing


class Choice(Listed, kw_only=True):
    TITLE = "Choose one"

    def exported(self, answer: Any, item: Showing) -> dict[str, Any]:
        return {"": answer} | ({"_text": self.from_item(item).get(answer)} if self.options_from else {})
