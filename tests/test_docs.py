import re
import shutil

import pytest
from samples import ROOT

from gd_ui.lessons import LESSONS

PAGES = [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")]
WITH_CODE = sorted(path.relative_to(ROOT) for path in PAGES if "```python" in path.read_text("utf-8"))


@pytest.mark.parametrize("page", WITH_CODE, ids=str)
def test_the_examples_run(page, tmp_path, monkeypatch):
    shutil.copy(ROOT / "tests/cases/datasets/pasted.tsv", tmp_path / "exam.csv")
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), flags=re.DOTALL)
    exec("\n".join(["import gd_core as gd", *blocks]), {})


def test_links_between_pages_lead_somewhere():
    targets = [
        page.parent / to for page in PAGES for to in re.findall(r"\]\((?!http|/)([^)#]+)", page.read_text("utf-8"))
    ]
    assert [target for target in targets if not target.exists()] == []


def test_every_setting_is_documented():
    manual = (ROOT / "docs/links.md").read_text("utf-8")
    names = {name for lesson in LESSONS.values() for name in lesson.settings}
    assert {
        name for name in names if f"`{name}`" not in manual and f"`{name.partition('_')[0]}`" not in manual
    } == set()
