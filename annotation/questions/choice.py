"""Choose one option."""

from dataclasses import replace
from typing import Any

from annotation.questions.listed import Listed
from annotation.questions.showing import BY_TEXT, Showing


class Choice(Listed, kw_only=True):
    TITLE = "Choose one"

    def recodes(self) -> bool:
        return self.shuffle and bool(self.options_from)

    def recoding(self, item: Showing) -> dict[str, str]:
        """The right option often has a column of its own, which would look like a common label."""
        texts = self.from_item(item)
        return dict(zip(replace(item, draw=BY_TEXT + item.key).order(texts), texts, strict=True))

    def exported(self, answer: Any, item: Showing) -> dict[str, Any]:
        return {"": answer} | ({"_text": self.from_item(item).get(answer)} if self.options_from else {})
