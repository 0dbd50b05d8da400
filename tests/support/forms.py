"""Console pages as a browser without scripts holds them: a tab keeps its forms, however old they get."""

from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import urljoin


@dataclass
class Form:
    action: str
    method: str
    fields: dict = field(default_factory=dict)
    # Each as [its words, its attributes].
    buttons: list = field(default_factory=list)


class FormReader(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.forms, self.form, self.inside = [], None, None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self.forms.append(Form(given.get("action") or "", given.get("method", "get")))
            self.form = self.forms[-1]
        if not self.form or "disabled" in given:
            return
        fields, name, kind = self.form.fields, given.get("name"), given.get("type")
        if tag == "button":
            self.form.buttons.append(["", given])
            self.inside = tag, name
        elif tag in ("textarea", "select"):
            self.inside, fields[name] = (tag, name), [""] if tag == "textarea" else []
        elif tag == "option" and self.inside and ("selected" in given or not fields[self.inside[1]]):
            fields[self.inside[1]] = [given.get("value", "")]
        elif tag == "input" and name and kind in ("checkbox", "radio"):
            if "checked" in given:
                fields.setdefault(name, []).append(given.get("value", "on"))
        elif tag == "input" and name and kind != "file":
            fields.setdefault(name, []).append(given.get("value") or "")

    def handle_data(self, text):
        match self.inside:
            case "button", _:
                self.form.buttons[-1][0] += text
            case "textarea", name:
                self.form.fields[name] = [text.removeprefix("\n")]

    def handle_endtag(self, tag):
        if tag == "form":
            self.form = None
        if self.inside and tag == self.inside[0]:
            self.inside = None


class Tab:
    """`client` is Django's. Pressing a button gives a new tab, and leaves this one as it was."""

    def __init__(self, client, path=None, reply=None):
        self.client, self.reply = client, reply or client.get(path, follow=True)
        request = self.reply.request
        self.path = f"{request['PATH_INFO']}?{request.get('QUERY_STRING', '')}".rstrip("?")
        self.text, self.forms = self.reply.text, FormReader(self.reply.text).forms

    def find(self, words, within=""):
        """The first form and button that start with these words, in a form whose address has `within`."""
        buttons = [(form, *button) for form in self.forms if within in form.action for button in form.buttons]
        buttons.sort(key=lambda found: found[1].strip() != words)
        return next(((form, given) for form, text, given in buttons if text.strip().startswith(words)), None)

    def press(self, words, within="", **typed):
        """A field that is typed as None is unticked."""
        found = self.find(words, within)
        assert found, f"{self.path} has no button {words!r}"
        form, button = found
        pressed = {button["name"]: button.get("value", "")} if "name" in button else {}
        fields = {name: value for name, value in (form.fields | typed | pressed).items() if value is not None}
        send, address = getattr(self.client, form.method), urljoin(self.path, form.action)
        reply = send(address, fields, follow=True, headers={"Referer": f"http://testserver{self.path}"})
        return Tab(self.client, reply=reply)
