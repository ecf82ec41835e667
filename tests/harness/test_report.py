import json

import nbformat
import pytest
from bs4 import BeautifulSoup
from support import REPO, copy_study, run, snapshot


def page_of(root):
    return BeautifulSoup((root / "build/report.html").read_text("utf-8"), "html.parser")


def test_a_failing_study_without_a_notebook_gets_the_general_report(project):
    project.edit("stated = 385", "stated = 386")
    project.script("02_odd", "1 / 0")
    assert project.run("report").returncode == 1
    page = page_of(project.path)
    assert "failed" in page.h1.text
    conclusion = page.find(id="demo.conclusion").text
    assert "stated 386, computed 385" in conclusion
    assert "ZeroDivisionError" in conclusion
    assert "save_values(total=" in page.find(id="demo.file.01_sum.py").text


def test_a_failing_cell_fails_the_report_but_the_rest_is_drawn(project):
    cells = ["1 / 0", "from claimdiff.notebook import values\nprint(values('01_sum')['total'] + 1)"]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    project.write("paper/demo.ipynb", nbformat.writes(notebook))
    assert project.run("report").returncode == 1
    assert "cell 1 failed: ZeroDivisionError" in page_of(project.path).find("section").text
    assert "386" in page_of(project.path).find(id="demo.pictures").text


def test_a_notebook_that_is_not_one_is_named(project):
    project.write("paper/demo.ipynb", "{")
    done = project.run("report")
    assert done.returncode == 1
    assert "paper/demo.ipynb could not be run" in done.stdout


@pytest.mark.parametrize("path", sorted(REPO.glob("paper/*.ipynb")), ids=lambda path: path.name)
def test_notebooks_are_kept_without_outputs(path):
    assert not any(cell.get("outputs") for cell in json.loads(path.read_bytes())["cells"])


def test_the_peg_report_in_a_browser(tmp_path, open_page):
    root = copy_study("peg", tmp_path / "報告 書")
    done = run("claimdiff", "report", "peg", cwd=root)
    assert done.returncode == 0, done.stdout
    assert snapshot(root / "results/peg") == snapshot(REPO / "results/peg")
    report = root / "build/report.html"
    assert report.stat().st_size < 2_000_000
    soup = page_of(root)
    targets = {element["id"] for element in soup.select("[id]")}
    assert {link["href"][1:] for link in soup.select("a[href^='#']")} <= targets

    page = open_page(report, viewport={"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert page.locator("math[display=block]").first.bounding_box()["height"] > 20
    steppers = page.locator(".stepper").all()
    assert len(steppers) == 5

    def pegs(stepper):
        return stepper.locator("li:visible .pegs").get_attribute("d").count("M")

    for stepper in steppers:
        assert pegs(stepper) == 32
        stepper.get_by_role("button", name="Next").click()
        assert pegs(stepper) == 31
        page.keyboard.press("End")
        page.keyboard.press("ArrowLeft")
        assert pegs(stepper) == 2
        page.keyboard.press("ArrowRight")
        page.keyboard.press("ArrowRight")
        assert pegs(stepper) == 1

    page.get_by_role("link", name="05_dead_ends.py").first.click()
    assert page.locator("[id='peg.file.05_dead_ends.py']").is_visible()
    page.emulate_media(media="print")
    for view in (page, open_page(report, java_script_enabled=False)):
        assert view.locator(".stepper li:visible").count() == 5 * 32
        assert view.locator("button:visible").count() == 0
