import re

from model.formula.aggregates import AGGREGATES
from model.formula.functions import FUNCTIONS, SPECIAL_FORMS
from model.formula.tree import FAILURES
from tests.building import ROOT

PAGES = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]


def test_the_manual_names_every_function_and_failure():
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    wanted = [
        *(f"`{name}(" for name in (*FUNCTIONS, *SPECIAL_FORMS, *AGGREGATES)),
        *(f"`{name}`" for name in FAILURES[1:]),
    ]
    assert [name for name in wanted if name not in text] == []


def test_every_link_leads_somewhere():
    links = [
        page.parent / link for page in PAGES for link in re.findall(r"\]\(([^)#]+)", page.read_text(encoding="utf-8"))
    ]
    assert links and [link for link in links if not link.exists()] == []
