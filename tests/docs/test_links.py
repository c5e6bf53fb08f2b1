"""Every page is reachable from the README, and no link leads nowhere."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "DEVELOPERS.md", *sorted((ROOT / "docs").glob("*.md"))]


def targets(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", page.read_text(encoding="utf-8"))
    return {(page.parent / link).resolve() for link in links}


def test_every_link_leads_to_a_file():
    assert [(p.name, each) for p in PAGES for each in targets(p) if not each.exists()] == []


def test_the_readme_lists_every_page():
    assert {page.resolve() for page in PAGES[1:]} - targets(PAGES[0]) == set()
