"""The docs' links, and the boundaries that import-linter cannot see."""

import re

from analysis.views import urls as analysis
from tests.support import ROOT


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w\- ]", "", each.lower()).replace(" ", "-") for each in headings}


def test_every_link_in_the_docs_leads_somewhere_and_every_page_has_one():
    pages, reached, broken = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")], set(), []
    for page in pages:
        for path, anchor in re.findall(
            r'(?:\]\(|src=")(?!\w+:)([^)"#]*)#?([^)"]*)', page.read_text()
        ):
            reached.add(target := (page.parent / path).resolve() if path else page)
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                broken.append((page.name, path, anchor))
    assert broken == [] and set(pages) - reached == {ROOT / "README.md"}


def test_survey_names_no_page_of_analysis():
    names = "|".join(name for _, _, name in analysis.PAGES + analysis.STUDY_PAGES)
    files = [*ROOT.glob("survey/**/*.py"), *ROOT.glob("templates/researcher/*.html")]
    assert len(files) > 50
    assert [file.name for file in files if re.search(rf"admin:({names})\b", file.read_text())] == []
