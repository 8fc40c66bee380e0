"""The examples in the docs run, and their links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from livekt_core.cli import main

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def found(pattern):
    """Each page that has any matches, with those matches."""
    pages = {page: re.findall(pattern, page.read_text(encoding="utf-8"), re.M) for page in PAGES}
    return [pytest.param(page, hits, id=page.name) for page, hits in pages.items() if hits]


@pytest.fixture
def beside_the_samples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "sample_data", tmp_path / "sample_data")
    monkeypatch.chdir(tmp_path)


@pytest.mark.usefixtures("beside_the_samples")
@pytest.mark.parametrize(("page", "blocks"), found(r"(?s)^```python\n(.*?)^```"))
def test_python_examples_run(page, blocks):
    exec(compile("\n".join(blocks), page, "exec"), {})


@pytest.mark.usefixtures("beside_the_samples")
@pytest.mark.parametrize(("page", "commands"), found(r"^livekt (predict sample_data/.*)"))
def test_commands_on_the_samples_run(page, commands):
    for command in commands:
        assert main(shlex.split(command, comments=True)) == 0


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(("page", "links"), found(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)"))
def test_links_lead_somewhere(page, links):
    for file, anchor in links:
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)
