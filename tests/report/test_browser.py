"""The demo's report in headless Chromium."""

from collections import Counter
from datetime import datetime, timedelta
from itertools import pairwise
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from harness import Job, T, interface, source
from playwright.sync_api import expect, sync_playwright
from servers import program

from recon.report.finding_views import SAMPLES_PER_KIND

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
def visit(browser, request, stack):
    """Every visit must go without a console error, and without a request for anything but the page."""
    errors, requests = [], []

    def opened(name="index.html", clock=None, **options):
        page = stack.enter_context(browser.new_context(offline=True, **options)).new_page()
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda made: requests.append(made.url))
        if clock:
            page.clock.set_fixed_time(clock)
        path = name if isinstance(name, Path) else request.getfixturevalue("demo").folder / "out" / name
        page.goto(path.as_uri())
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
    values = [(cell.split()[1], float(cell.split()[0].replace(",", ""))) for cell in cells if " " in cell]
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
    kinds = Counter(each["kind"] for each in demo.rows("findings"))
    assert shown(page).count() == sum(min(count, SAMPLES_PER_KIND) for count in kinds.values())
    assert page.locator("#todo svg").first.is_visible()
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


@pytest.fixture(scope="module")
def crowded(tmp_path_factory):
    """More losses than the page holds, on three days, and a fourth day whose one loss is closed."""
    job = Job(tmp_path_factory.mktemp("crowded"))
    job.configure(booked={"key_pattern": r"(?P<key>\d+)$", "key_strip_zeros": True})
    many = [f"{100_000 + n},2026-06-01 10:00,{10 + n * 7919 % 100_000 / 100:.2f}" for n in range(10_000)]
    few = ["71,2026-05-31 10:00,1", "72,2026-05-30 10:00,999999", "73,2026-05-29 10:00,5"]
    job.sent(*many, *few, "7,2026-06-01 10:00,1")
    job.booked("RE-007,2026-06-01 10:00,1")
    job.run()
    job.recon("close", job.rows("findings", "--day", "2026-05-29")[0]["id"], "--reason", "entered by phone")
    job.run()
    return job.folder / "out"


def test_a_crowded_page_has_every_day_and_the_largest_first(visit, crowded):
    page = visit(crowded / "index.html")
    expect(page.locator("#kind-missing .further b")).to_contain_text("/ 5,000")
    expect(shown(page).first).to_contain_text("999,999.00")
    page.locator("input[name=day]").fill("2026-05-31")
    expect(shown(page)).to_have_count(1)
    expect(page.locator("#kind-missing .tally")).to_have_text("1 / 10,002")


def test_a_search_takes_the_receiver_s_spelling_and_says_what_it_left_out(visit, crowded):
    page = visit(crowded / "index.html")
    page.get_by_label("Search").fill("re-00071")
    expect(shown(page)).to_have_count(1)
    page.get_by_label("Search").fill("7")
    expect(page.locator("#no-exact")).to_be_visible()
    expect(page.locator("#left-out")).to_contain_text("5,002")
    expect(page.locator("#all-searched")).to_be_hidden()


def test_an_incident_finds_its_packed_rows_and_says_how_many_are_absent(visit, crowded):
    page = visit(crowded / "index.html")
    expect(page.locator("#kind-missing .further b")).to_contain_text("/ 5,000")
    link = page.locator("#todo a[data-incident]").first
    link.click()
    expect(page.locator("#kind-missing .tally")).to_have_text("5,000 / 10,002")
    expect(page.locator("#left-out")).to_contain_text("5,002")
    page.get_by_role("button", name="Reset").click()
    page.get_by_label("Search").fill(link.get_attribute("data-incident"))
    expect(page.locator("#kind-missing .tally")).to_have_text("5,000 / 10,002")


def test_an_explained_day_leads_to_who_and_why_and_back_restores_the_search(visit, crowded):
    page = visit(crowded / "index.html")
    page.get_by_label("Search").fill("RE-072")
    page.locator("table.calendar a.explained").click()
    page.get_by_role("link", name="Who closed").click()
    expect(page.locator(".closures").get_by_text("entered by phone")).to_be_in_viewport()
    page.go_back()
    expect(page.get_by_label("Search")).to_have_value("RE-072")
    page.get_by_role("link", name="Earlier reports").click()
    page.go_back()
    expect(shown(page)).to_have_count(1)


def test_reset_also_resets_the_sort(visit, crowded):
    page = visit(crowded / "index.html")
    page.locator("#kind-missing").get_by_role("button", name="Sent value").click()
    expect(shown(page).first).not_to_contain_text("999,999.00")
    page.get_by_role("button", name="Reset").click()
    expect(shown(page).first).to_contain_text("999,999.00")


def test_a_kept_report_says_so_and_is_small(visit, crowded):
    expect(visit(crowded / "runs/000001.html").locator("#kept")).to_be_in_viewport()
    expect(visit(crowded / "index.html").locator("#kept")).to_be_hidden()
    assert (crowded / "runs/000001.html").stat().st_size < 280_000


def test_each_incident_leads_to_exactly_its_records(visit, demo):
    page, findings = visit(), demo.rows("findings")
    page.locator("#todo details").evaluate_all("every => every.forEach(each => each.open = true)")
    links = page.locator("#todo a[data-incident]").all()
    assert len(links) == len(demo.rows("incidents"))
    for link in links:
        link.click()
        own = {f"f-{each['id']}" for each in findings if each["incident"] == link.get_attribute("data-incident")}
        assert set(shown(page).evaluate_all("rows => rows.map(row => row.id)")) == own
        expect(page.locator("#whole-incident")).to_be_in_viewport()


def test_the_times_under_a_picture_do_not_overlap_on_a_phone(visit):
    axes = visit(viewport={"width": 360, "height": 740}).locator(".ticks").all()
    assert axes
    for axis in axes:
        boxes = [label.bounding_box() for label in axis.locator("span").all()]
        assert len(boxes) >= 2
        assert all(one["x"] + one["width"] < other["x"] for one, other in pairwise(boxes))


def test_amounts_are_ranked_and_sorted_within_their_currency(visit, job):
    job.configure(sent={"currency": "currency"}, booked={"currency": "currency"})
    amounts = ["800,JPY", "900,JPY", "5,EUR", "850,EUR"]
    job.sent(*(f"K{n},2026-06-01 10:00,{amount}" for n, amount in enumerate(amounts)), more="currency")
    job.booked(more="currency")
    job.run()
    page = visit(job.folder / "out/index.html")
    cells = page.locator("#kind-missing .findings > tbody > tr:first-child > td:nth-child(6)")
    expect(cells).to_have_text(["850.00 EUR", "900.00 JPY", "5.00 EUR", "800.00 JPY"])
    page.locator("#kind-missing").get_by_role("button", name="Sent value").click()
    expect(cells).to_have_text(["5.00 EUR", "850.00 EUR", "800.00 JPY", "900.00 JPY"])


def test_the_calendar_is_one_tab_stop_with_arrow_keys(visit):
    page = visit()
    page.locator("table.calendar a[tabindex='0']").press("ArrowLeft")
    expect(page.locator("table.calendar tbody tr").first.locator("a").nth(-2)).to_be_focused()
    page.keyboard.press("Tab")
    expect(page.locator("table.calendar :focus")).to_have_count(0)


def test_paper_has_the_evidence_and_the_closed_findings(visit, crowded):
    page = visit(crowded / "index.html")
    page.emulate_media(media="print")
    expect(page.locator(".timeline").last).to_be_visible()
    assert page.evaluate("document.querySelector('.closures td').checkVisibility()")


def test_a_phone_shows_figures_and_amounts_without_scrolling(visit):
    cells = visit(viewport={"width": 360, "height": 740}).locator(".stacked .n")
    assert max(cells.evaluate_all("cells => cells.map(cell => cell.getBoundingClientRect().right)")) < 360


LONG_NAME, LONG_DIRECTION = "Kundenauftraege_B2B_Marktplatz", "Salesforce Commerce Cloud->SAP S/4HANA Produktion"
LONG_KEY = "K" * 499 + "Z"
THAT_MORNING = datetime.fromisoformat("2026-06-03T07:00+02:00")


@pytest.fixture(scope="module")
def flow(tmp_path_factory):
    """Long names and 90 days. The second step loses 60 orders, of which 10 are closed. One is stuck, one pending."""
    job = Job(tmp_path_factory.mktemp("flow"))
    first = interface(name=LONG_NAME, direction=LONG_DIRECTION, booked={"next_key": "guid"})
    second = interface(name="onward", direction="erp->store", sent=[source("on")], booked=[source("store")])
    steps = [f"{LONG_NAME} {LONG_DIRECTION}", "onward erp->store"]
    job.configure({"lookback": "90d", "interface": [first, second], "flow": [{"name": "order", "steps": steps}]})
    good = [(f"H{n}", f"{datetime(2026, 6, 2, 9) - timedelta(days=n)},1") for n in range(90)]
    orders = good + [(f"O{n:02}", f"2026-06-02 10:{n:02},{100 - n}") for n in range(60)]
    others = [f"{LONG_KEY},{T},1", f"{'F' * 64},{T},1", f"STUCK,{T},1", "FRESH,2026-06-03 05:59,1", "BAD,`soon`,1"]
    job.sent(*(f"{key},{rest}" for key, rest in orders), *others)
    job.booked(*(f"{key},{rest},G-{key[::-1]}" for key, rest in orders), f"STUCK,{T},1,G-NEXT", more="guid")
    job.sent(*(f"G-{key[::-1]},{rest}" for key, rest in orders), file="on.csv")
    job.sent(*(f"G-{key[::-1]},{rest}" for key, rest in good), file="store.csv")
    job.run()
    closed = [each["id"] for each in job.rows("findings") if (each["origin"] or "").startswith("O0")]
    assert job.recon("close", *closed, "--reason", "see `ticket`").status == 0
    job.recon("report")
    return job.folder / "out/index.html"


@pytest.mark.parametrize("sought", ["o59", "on.csv:151", "2 Jun 2026 10:59:00"])
def test_a_row_without_evidence_is_found_by_its_origin_place_and_time(visit, flow, sought):
    page = visit(flow)
    page.get_by_label("Search").fill(sought)
    expect(shown(page)).to_have_count(1)
    expect(shown(page)).to_have_class("brief")
    expect(shown(page)).to_contain_text("on.csv:151 2 Jun 2026 10:59:00 Key at the first step: O59")


@pytest.mark.parametrize("key", [LONG_KEY, "O59", "G-NEXT"], ids=["long", "origin", "next"])
def test_each_key_of_a_finding_is_an_exact_match(visit, flow, key):
    page = visit(flow)
    page.get_by_label("Search").fill(key)
    expect(shown(page)).to_have_count(1)
    expect(page.locator("#no-exact")).to_be_hidden()


def test_a_flow_leads_to_its_stuck_and_pending_records(visit, flow):
    page = visit(flow)
    page.get_by_label("Search").fill("something else")
    page.get_by_role("link", name="stuck after this step").click()
    expect(shown(page)).to_have_count(1)
    expect(page.get_by_text("onward erp->store has not sent G-NEXT")).to_be_in_viewport()
    page.locator("#stuck td a").click()
    expect(page.locator(".waiting tbody")).to_be_in_viewport()
    expect(page.locator(".waiting tbody")).to_contain_text("FRESHsent.csv:155")


def test_a_day_tells_open_from_closed_and_backticks_stay(visit, flow):
    page = visit(flow)
    expect(page.locator("#day")).to_contain_text("50 missing (10 more closed)")
    expect(page.locator("#kind-unreadable .reason")).to_contain_text("`soon`")
    expect(page.locator("#kind-unreadable .reason code")).to_have_text(["time_format"])
    expect(page.locator(".closures tbody").first).to_contain_text("see `ticket`")


def test_sorting_keeps_the_focus(visit, flow):
    page = visit(flow)
    heading = page.locator("#kind-missing").get_by_role("button", name="Sent value")
    heading.press("Enter")
    expect(heading).to_be_focused()


@pytest.mark.parametrize(("width", "media"), [(360, "screen"), (1280, "screen"), (703, "print")])
def test_long_names_and_keys_fit(visit, flow, width, media):
    page = visit(flow, viewport={"width": width, "height": 800})
    page.emulate_media(media=media)
    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert page.locator("#todo .what").first.bounding_box()["width"] > 250
    row = page.locator(".calendar tbody tr").first
    name, newest = row.locator("th").bounding_box(), row.locator("a").last.bounding_box()
    assert newest["x"] + newest["width"] <= width
    assert media == "print" or name["width"] < width * 0.4


def test_a_green_verdict_ends_in_an_open_tab_at_an_anchor_and_on_paper(visit, job):
    job.sent("A,2026-06-02 10:00,1")
    job.booked("A,2026-06-02 10:00,1")
    job.run()
    page = visit(job.folder / "out/index.html", clock=THAT_MORNING)
    expect(page.locator(".verdict.ok")).to_contain_text("Valid until 4 Jun 2026 06:00")
    page.get_by_role("link", name="Changes").click()
    page.clock.set_fixed_time(THAT_MORNING + timedelta(days=1))
    expect(page.locator("#stale")).to_be_in_viewport(timeout=60_000)
    page.reload()
    expect(page.locator("#stale")).to_be_in_viewport()
    page.emulate_media(media="print")
    expect(page.locator("#stale")).to_be_visible()
    expect(page.locator(".verdict:not(.ok)")).to_contain_text("Out of date")
