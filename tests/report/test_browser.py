"""The demo's report in headless Chromium."""

from datetime import datetime, timedelta

import pytest
from axe_playwright_python.sync_playwright import Axe
from harness import Job
from playwright.sync_api import expect, sync_playwright
from servers import program

pytestmark = pytest.mark.xdist_group("browser")


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    job = Job(tmp_path_factory.mktemp("demo"))
    job.remove("recon.toml")
    outcome = job.recon("demo", ".")
    assert outcome.status == 0, outcome.output
    return job


@pytest.fixture(scope="module")
def browser():
    chromium = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, demo, stack):
    """Every visit must go without a console error, and without a request for anything but the page."""
    errors, requests = [], []

    def opened(name="index.html", clock=None, **options):
        page = stack.enter_context(browser.new_context(offline=True, **options)).new_page()
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: requests.append(request.url))
        if clock:
            page.clock.set_fixed_time(clock)
        page.goto((demo.folder / "out" / name).as_uri())
        return page

    yield opened
    assert errors == []
    for url in requests:
        assert url.startswith("file:")
        assert url.endswith(".html")


def shown(page):
    return page.locator("table.findings > tbody:visible")


def test_every_finding_is_shown_at_first(visit, demo):
    expect(shown(visit())).to_have_count(len(demo.rows("findings")))


def test_search_finds_a_key_in_any_case(visit, demo):
    finding = demo.rows("findings", "--kind", "duplicate")[0]
    page = visit()
    page.get_by_label("Search").fill(finding["key"].lower())
    expect(shown(page)).to_have_count(1)
    expect(shown(page)).to_contain_text(f"recon close {finding['id']}")


def test_a_search_without_a_match_says_so_and_can_be_reset(visit, demo):
    page = visit()
    page.get_by_label("Search").fill("no such key")
    expect(page.locator("#no-match")).to_be_visible()
    page.get_by_role("button", name="Reset").click()
    expect(shown(page)).to_have_count(len(demo.rows("findings")))


def test_findings_can_be_filtered_by_kind(visit, demo):
    page = visit()
    page.locator("select[name=kind]").select_option("duplicate")
    expect(shown(page)).to_have_count(len(demo.rows("findings", "--kind", "duplicate")))


def test_a_table_sorts_by_keyboard(visit):
    table = visit().locator("#kind-missing")
    table.get_by_role("button", name="Sent value").press("Enter")
    cells = table.locator("tbody > tr:first-child > td:nth-child(6)").all_inner_texts()
    values = [float(cell.split()[0].replace(",", "")) for cell in cells]
    assert len(values) > 5
    assert values == sorted(values)


def test_a_calendar_cell_leads_to_its_day_and_on_to_its_findings(visit, demo):
    day = demo.rows("findings", "--kind", "value_mismatch")[0]["day"]
    page = visit()
    panel = page.locator(f"#d1-{day}")
    expect(panel).to_be_hidden()
    page.locator(f"table.calendar a[href='#d1-{day}']").click()
    expect(panel).to_be_in_viewport()
    panel.locator("a[data-day]").first.click()
    expect(shown(page)).to_have_count(len(demo.rows("findings", "--day", day, "--interface", "orders")))


def test_a_fresh_report_has_no_warning_of_its_age(visit):
    expect(visit().locator("#stale")).to_be_hidden()


def test_an_old_report_says_so(visit):
    page = visit(clock=datetime.now() + timedelta(hours=25))
    expect(page.locator("#stale")).to_be_in_viewport()


def test_it_reads_without_javascript(visit, demo):
    page = visit(java_script_enabled=False)
    assert shown(page).count() == len(demo.rows("findings"))
    assert page.locator("#filters").is_hidden()


def test_a_phone_needs_no_sideways_scrolling(visit):
    assert visit(viewport={"width": 360, "height": 740}).evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.parametrize(
    ("name", "scheme"),
    [("index.html", "light"), ("index.html", "dark"), ("history.html", "light"), ("audit.html", "light")],
)
def test_no_serious_accessibility_violation(visit, demo, name, scheme):
    if name == "audit.html":
        demo.recon("audit", "--month", demo.rows("days")[0]["day"][:7], "--output", "out/audit.html")
    violations = Axe().run(visit(name, color_scheme=scheme)).response["violations"]
    serious = [each for each in violations if each["impact"] in ("serious", "critical")]
    assert [(each["id"], each["nodes"][0]["html"]) for each in serious] == []
