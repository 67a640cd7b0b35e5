"""The pages in a real browser: on a phone and in print, with JavaScript and without.

usage: pages.py SKEWGRADE [FOLDER]    A folder, if given, keeps the pages and gets screenshots.
"""

import base64
import csv
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path
from typing import Any

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

FIXTURES = Path(__file__).resolve().parents[1] / "fixtures" / "lab"
SEED = "90216"
STUDENTS = 300
PHONE, PAPER, DESK = 360, 718, 1200  # in CSS pixels; A4 less its margins
HOSTILE = "<img src=x onerror=alert(1)>"

binary = os.path.abspath(sys.argv[1])
scratch = tempfile.TemporaryDirectory()
keeps = len(sys.argv) > 2
work = Path(sys.argv[2] if keeps else scratch.name).resolve()
browser: Any = None


def make_submission(case: str, folder: Path) -> None:
    """A case holds only what differs from the correct one."""
    shutil.copytree(FIXTURES / "ok", folder)
    if case == "ok":
        return
    for name in (FIXTURES / case / "removed").read_text().splitlines():
        path = folder / name
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    shutil.copytree(FIXTURES / case, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("removed"))


def make_class() -> None:
    cases = ["ok"] + sorted(path.parent.name for path in FIXTURES.glob("*/removed"))
    (work / "class").mkdir(parents=True)
    for case in cases:
        make_submission(case, work / case)
        shutil.make_archive(str(work / case), "zip", work / case)
    names = [f"student{number}" for number in range(STUDENTS - 2)] + ["김민수", HOSTILE]
    for number, name in enumerate(names):
        os.link(work / f"{cases[number % len(cases)]}.zip", work / "class" / f"{name}.zip")
    (work / "class" / "torn.zip").write_bytes(b"PK\3\4")
    with open(work / "roster.csv", "w", newline="", encoding="utf-8") as roster:
        csv.writer(roster).writerows([name] for name in ["name", *names, "torn", "Never Came"])


def setUpModule() -> None:
    global browser
    make_class()
    for command in (["setup", "workspace", "--seed", SEED, "--no-spark"],
                    ["batch", "class", "--out", "out", "--roster", "roster.csv"]):
        subprocess.run([binary, *command, "--data", "data", "--lang", "en"], cwd=work, check=True,
                       stdout=subprocess.DEVNULL)
    options = webdriver.ChromeOptions()
    options.arguments.extend([
        "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
        "--disable-component-update", "--disable-sync", "--hide-scrollbars",
        f"--user-data-dir={scratch.name}/profile", *(["--no-sandbox"] if os.geteuid() == 0 else [])])
    driver = Service(shutil.which("chromedriver") or "chromedriver")
    browser = webdriver.Chrome(service=driver, options=options)
    unittest.addModuleCleanup(browser.quit)


def visit(page: str, width: int = DESK, script: bool = True) -> None:
    browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": not script})
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": "print" if width == PAPER else ""})
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                            {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False})
    browser.get((work / page).as_uri())


def find(selector: str) -> Any:
    return browser.find_element(By.CSS_SELECTOR, selector)


def shown(selector: str) -> list[str]:
    texts: list[str] = browser.execute_script(
        "return [...document.querySelectorAll(arguments[0])].filter(each => each.checkVisibility())"
        ".map(each => each.textContent.trim())", selector)
    return texts


def await_shown(selector: str) -> None:
    WebDriverWait(browser, 20, 0.05).until(lambda _: shown(selector))


class Pages(unittest.TestCase):
    def test_nothing_overflows_a_phone_or_a_sheet(self) -> None:
        for page in ("out/class.html", "out/review/student3.html", "out/students/student3.html"):
            for width in (PHONE, PAPER, DESK) if keeps else (PHONE, PAPER):
                visit(page, width)
                if keeps:
                    shot = browser.execute_cdp_cmd("Page.captureScreenshot", {"captureBeyondViewport": True})
                    picture = work / f"{Path(page).parent.name}-{width}.png"
                    picture.write_bytes(base64.b64decode(shot["data"]))
                self.assertEqual([], browser.execute_script("""
                    document.querySelectorAll('details').forEach(fold => fold.open = true);
                    return [...document.querySelectorAll('html, .card')]
                        .filter(box => box.scrollWidth > box.clientWidth + 1).map(box => box.className)
                    """), f"{page} at {width}")

    def test_the_class_sorts_and_searches(self) -> None:
        visit("out/class.html")
        for descending in (False, True):
            find("#marks th:nth-child(2) button").click()
            *scores, torn, absent = shown("#marks td:nth-child(2)")
            self.assertEqual(scores, sorted(scores, key=float, reverse=descending))
            self.assertEqual((len(scores), torn, absent), (STUDENTS, "–", "–"))
        find("input").send_keys("no submission")
        self.assertEqual(shown("#marks td:first-child"), ["Never Came"])

    def test_the_class_reads_without_script_and_names_stay_text(self) -> None:
        visit("out/class.html", PHONE, script=False)
        names = shown("#marks td:first-child")
        self.assertEqual(len(names), STUDENTS + 2)
        self.assertTrue(any(HOSTILE in name for name in names))
        self.assertEqual(shown("input, button, img"), [])

    def test_a_review_leads_to_the_other_student_and_the_group(self) -> None:
        visit("out/class.html", script=False)
        find("#marks").find_element(By.PARTIAL_LINK_TEXT, "김민수").click()
        self.assertTrue(any("local-" in text for text in shown("mark")))
        self.assertIn("salt.py", " ".join(shown(".excerpt h3")))
        find(".flag > p a").click()
        self.assertRegex(browser.title, "^student")
        find(".flag .finding a").click()
        self.assertEqual(shown(":target"), ["Same Spark run"])

    def test_the_status_page_keeps_its_folds_and_says_when_it_is_not_live(self) -> None:
        make_submission("salt-all-keys", work / "live")
        command = [binary, "watch", "live", "--data", "data", "--status", "status.html"]
        with subprocess.Popen(command, cwd=work, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as watch:
            try:
                assert watch.stdout and watch.stdout.readline()
                left_by_a_crash = re.sub(r'expires="\d+', f'expires="{int(time.time()) - 1}',
                                         (work / "status.html").read_text(encoding="utf-8"))
                visit("status.html")
                self.assertEqual(shown("#silent, #step-5 li"), [])
                browser.execute_script("document.querySelector('#step-5 summary').click()")
                await_shown("#step-5 li")
            finally:
                watch.terminate()
        await_shown("#stopped")
        self.assertTrue(shown("#step-5 li"))
        (work / "crashed.html").write_text(left_by_a_crash, encoding="utf-8")
        visit("crashed.html")
        await_shown("#silent")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
