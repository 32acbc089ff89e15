"""The manual against the product: its links, its commands and its example."""

import re
from pathlib import Path
from urllib.parse import unquote

import pytest
from typer.main import get_command

from scholarship_audit.cli.main import app

ROOT = Path(__file__).parents[1]
REFERENCE = ROOT / "docs" / "reference"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
FENCED = re.compile(r"(?ms)^ *```.*?^ *```")


def prose(page):
    return FENCED.sub("", page.read_text("utf-8"))


def links(page):
    """Each link within the project, as its file and its anchor."""
    for address in re.findall(r'(?:\]\(|src=")(?!https?:|mailto:)([^)" ]*)', prose(page)):
        file, _, anchor = unquote(address).partition("#")
        yield (page.parent / file).resolve() if file else page, anchor


def anchors(text):
    """As GitHub makes them: accents stay, punctuation goes, and a repeated heading is numbered."""
    slugs = [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in re.findall(r"(?m)^#+ (.*)", text)]
    return set(slugs) | {f"{slug}-{n}" for slug in slugs for n in range(1, slugs.count(slug))}


def commands(group, above=""):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{above}{name} ")
        else:
            yield above + name


def test_an_anchor_keeps_its_accents():
    assert anchors("# L’enveloppe à vérifier\n## Deux\n## Deux") == {"lenveloppe-à-vérifier", "deux", "deux-1"}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_link_leads_somewhere(page):
    broken = [
        f"{target.name}#{anchor}"
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(prose(target)))
    ]
    assert broken == []


def test_every_page_is_linked_from_another():
    linked = {target for page in PAGES for target, _ in links(page) if target != page}
    assert [page for page in PAGES if page.parent != ROOT and page not in linked] == []


def test_the_reference_lists_every_command_and_no_other():
    tables = re.findall(r"(?m)^\| Command \|.*\n(?:\|.*\n)+", prose(REFERENCE / "commands.md"))
    listed = re.findall(r"(?m)^\| \[?`([a-z]+(?: [a-z]+)?)", "".join(tables))
    assert sorted(listed) == sorted(commands(get_command(app)))


def test_the_python_example_runs(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    exec(re.search(r"```python\n(.*?)```", (REFERENCE / "python.md").read_text("utf-8"), re.S)[1], {})
    assert "neutralized_0" in capsys.readouterr().out
