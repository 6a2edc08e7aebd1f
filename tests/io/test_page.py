"""The HTML page in a real browser."""

import json
import os
import shutil

import pytest
from helpers import run_cli, run_process, write_file
from lxml import html

from spacy_valency.util.storage import BUNDLED

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium"),
]

# The page has no scripts, so the test adds one that measures it.
PROBE = """<script>
const all = [...document.querySelectorAll("p")], line = document.querySelector(".text details");
const shown = all.slice(0, 40).filter(p => p.getBoundingClientRect().bottom < 800).length;
const closed = line.offsetHeight;
line.open = true;
all.at(-1).scrollIntoView();
document.title = JSON.stringify({
    sentences: all.length, shown, grows: line.offsetHeight > closed,
    overflows: document.documentElement.scrollWidth > innerWidth,
});
</script>"""


def render_in_browser(page):
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
    flags += ["--disable-background-networking", "--disable-component-update"]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    flags += ["--window-size=1280,900", f"--user-data-dir={page.parent / 'profile'}"]
    return html.fromstring(run_process("chromium", *flags, "--dump-dom", page, timeout=120).stdout)


def test_text_stays_text(tmp_path):
    script = "<script>document.title='owned'</script>"
    write_file(tmp_path / "a.csv", f"{script},text\n{script},She sold {script} and cars.")
    run_cli("tag", tmp_path / "a.csv", "-l", "en", "-o", tmp_path / "page.html")
    tree = render_in_browser(tmp_path / "page.html")
    assert tree.findtext(".//title") == "Valency frames" and not tree.xpath("//script")
    assert script in tree.find(".//p").text_content()


def test_ten_thousand_sentences_open_and_many_fit_a_screen(tmp_path):
    lines = (BUNDLED / "rehearsal" / "en.txt").read_text("utf-8").splitlines()
    write_file(tmp_path / "a.txt", "\n".join((lines * 100)[:10_000]))
    page = tmp_path / "page.html"
    run_cli("tag", tmp_path / "a.txt", "--lines", "-o", page)
    write_file(page, page.read_text("utf-8").replace("</body>", f"{PROBE}</body>"))
    measured = json.loads(render_in_browser(page).findtext(".//title"))
    assert measured["sentences"] >= 10_000 and measured["shown"] >= 8
    assert measured["grows"] and not measured["overflows"]
