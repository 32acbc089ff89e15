"""A browser without scripts: it fills in a page's own forms, and posts all that they hold."""

import io
import json
import time
from pathlib import Path

from bs4 import BeautifulSoup
from werkzeug.test import Client

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "data" / "samples"


def question(kind, *key, when=""):
    return json.dumps([kind, key, when])


def upload(path, content=None):
    return io.BytesIO(Path(path).read_bytes() if content is None else content), Path(path).name


class Visit:
    def __init__(self, server):
        self.server, self.root = server, f"/{server.guard.token}/"
        self.client = Client(server.guard)

    def open(self, path, **request):
        path = path if path.startswith("/") else self.root + path
        self.response = self.client.open(path, base_url=self.server.origin, **request)
        if self.response.status_code in (303, 308):
            return self.open(self.response.location.removeprefix(self.server.origin))
        if self.response.mimetype == "text/html":
            self.path, self.page = path, BeautifulSoup(self.response.data, "html.parser")
        return self

    @property
    def text(self):
        return " ".join(self.page.main.get_text(" ").split())

    def follow(self, text):
        return self.open(self.page.main.find("a", string=text)["href"].partition("#")[0])

    def go_to_field(self, name):
        """Follow the link that a problem has to the field `name`, which must be on the page that it opens."""
        path, _, anchor = self.page.main.select_one(".faults a, .advice a")["href"].partition("#")
        field = self.open(path).page.find(id=anchor)
        assert name in (field.get("name"), *(inner["name"] for inner in field.select("[name]")))
        return self

    def press(self, value, typed=()):
        """Send the form that has the button or hidden action `value`, as it stands but for what is `typed`."""
        button = self.page.find(["button", "input"], value=value, attrs={"name": ["action", "to", "agreed", "back"]})
        form = button.find_parent("form")
        data = {button["name"]: value}
        for field in form.select("input[name], select[name], textarea[name]"):
            if field.name == "select":
                data[field["name"]] = (field.find("option", selected=True) or field.find("option"))["value"]
            elif field.name == "textarea":
                data[field["name"]] = field.text
            elif field["type"] not in ("radio", "checkbox", "file") or field.has_attr("checked"):
                data[field["name"]] = field.get("value", "")
        assert set(dict(typed)) <= {field["name"] for field in form.select("[name]")}
        return self.post(form.get("action", "").partition("#")[0] or self.path, data | dict(typed))

    def agree(self, typed=()):
        """Send back the page that shows what a form will do."""
        return self.press(self.page.find("button", attrs={"name": "agreed"})["value"], typed)

    def post(self, path, data):
        return self.open(path, method="POST", data=data, headers={"Origin": self.server.origin})

    def look_up(self, text):
        return self.post("applicants", {"text": text})

    def wait(self):
        while self.server.desk.run.going:
            time.sleep(0.05)
        return self.open("run")
