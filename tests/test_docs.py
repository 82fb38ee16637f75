"""The manual: its links, its size, its walk-through and its snippets."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = sorted(ROOT.glob("docs/*.md"))
MAX_WORDS = 28_000
NEEDS_MORE = ("runs/tree", "paper", "saves/", "localhost")
"""A snippet with one of these needs a run, a save or a server of the reader's."""


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.S | re.M)


def snippets():
    return [
        pytest.param(code, id=f"{page.stem}-{number}")
        for page in PAGES
        for number, code in enumerate(blocks(page, "python"))
    ]


def test_the_manual_stays_short():
    words = [word for page in PAGES for word in page.read_text().split()]
    assert sum(any(map(str.isalnum, word)) for word in words) <= MAX_WORDS


def test_every_link_leads_somewhere():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
        return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}

    broken = []
    for page in (*PAGES, ROOT / "README.md", ROOT / "CHANGELOG.md"):
        for path, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((page.name, path, anchor))
    assert not broken


def test_every_snippet_has_its_imports():
    command = [sys.executable, "-m", "ruff", "check", "--isolated", "--select", "F821", "-"]
    for snippet in snippets():
        [code] = snippet.values
        assert ast.parse(code).body
        checked = subprocess.run(command, input=code, text=True, capture_output=True, check=False)
        assert checked.returncode == 0, f"{snippet.id}: {checked.stdout}"


@pytest.mark.slow
@pytest.mark.parametrize("code", snippets())
def test_a_snippet_runs(code):
    if any(word in code for word in NEEDS_MORE):
        pytest.skip("it needs something of the reader's")
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode()


@pytest.mark.slow
def test_the_walk_through(tmp_path):
    page = ROOT / "docs" / "start.md"
    (tmp_path / "furnace.toml").write_text(*blocks(page, "toml"))
    (tmp_path / "mason.py").write_text(*blocks(page, "python"))
    script = f'set -e\nPATH="{Path(sys.executable).parent}:$PATH"\n' + "".join(
        blocks(page, "sh")[1:]
    )
    subprocess.run(["bash", "-c", script], cwd=tmp_path, check=True)
    assert "Mason" in (tmp_path / "furnace.html").read_text()
    assert (tmp_path / "furnace.mp4").stat().st_size > 10_000
