"""`recon serve` as a process: in Chromium without JavaScript, behind nginx, and each of its guards."""

import html
import re
import threading

import httpx
import pytest
from axe_playwright_python.sync_playwright import Axe
from filelock import FileLock
from harness import T
from playwright.sync_api import expect, sync_playwright
from servers import program

from recon.config.load import load
from recon.workspace import deciding

pytestmark = pytest.mark.xdist_group("browser")
MARKUP = "</textarea><img src=x>"


@pytest.fixture
def serve(job, stack):
    """Sixty-two records are missing, and one is unexpected."""
    job.sent(f"OK,{T},1", f"INV-4711,{T},77", f"{MARKUP},{T},2", *(f"K{n:02},{T},3" for n in range(60)))
    job.booked(f"OK,{T},1", f"INV-4171,{T},77")
    job.run()

    def started(*options):
        process = stack.enter_context(job.start("serve", "--port", "0", *options))
        stack.callback(process.terminate)
        link = process.stdout.readline().strip()
        own = re.search(r"on (http\S+)\.", process.stdout.readline())[1]
        return link, stack.enter_context(httpx.Client(base_url=own, follow_redirects=True, timeout=60))

    return started


@pytest.fixture
def client(serve):
    link, client = serve()
    client.post("/name", data={"csrf": field(client.get(link), "csrf"), "name": "accounts"})
    return client


def field(page, name):
    return html.unescape(re.search(f'name="{name}" value="([^"]*)"', page.text)[1])


def closing(page, **changes):
    form = {"csrf": field(page, "csrf"), "chosen": field(page, "chosen"), "action": "close", "text": "a trial"}
    return form | changes


def closed(job):
    return job.list("findings", "key closed_by closed_reason", "--state", "closed")


def test_a_morning_s_work_without_javascript(job, serve):
    link, _ = serve()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium"))
        context = browser.new_context(java_script_enabled=False)
        page = context.new_page()

        def press(button, text=None, said=None):
            if text:
                page.get_by_label("Reason or comment").fill(text)
            page.get_by_role("button", name=button, exact=True).click()
            if said:
                expect(page.get_by_role("status")).to_contain_text(said)

        def go(name):
            page.get_by_role("link", name=name, exact=True).first.click()

        page.goto(link)
        page.get_by_label("Your name").fill("Büro")
        press("Continue")
        assert "token" not in page.url
        go("Findings")
        keys = page.locator(".work .id").all_inner_texts()
        press("Next page")
        expect(page.locator(".pager")).to_contain_text("Page 2")
        keys += page.locator(".work .id").all_inner_texts()
        assert sorted(keys) == job.list("findings", "key")

        go("INV-4171")
        press("Pair", "a typo", "Paired")

        page.goto(page.url.partition("findings")[0] + "findings?text=img")
        go(MARKUP)
        press("Add comment", MARKUP, "saved")
        page.get_by_label("Hand over to").fill("logistics")
        page.keyboard.press("Enter")
        press("Assign", said="Assigned 1")
        press("Confirm as never booked", "asked them", "Confirmed")
        page.get_by_label("Close only until").fill("2026-06-15")
        press("Close", "a trial", "Closed 1")
        expect(page.locator(".timeline").last).to_contain_text("opens again on")
        assert closed(job) == [(MARKUP, "Büro", "a trial")]
        press("Reopen", said="Reopened 1")
        expect(page.locator("q.typed").first).to_have_text(MARKUP)
        expect(page.locator("img")).to_have_count(0)
        finding = page.url
        go("Its incident")
        incident = page.url
        press("Add comment", "asked the shop", "saved")
        press("Confirm as never booked", "asked them again", "Confirmed")
        page.goto(finding)
        expect(page.locator("q.typed").last).to_have_text("asked them again")
        go("Look it up in the logs, also as a document number")
        expect(page.locator(".work")).to_contain_text("sent.csv:4")
        trace = page.url

        go("Findings")
        page.get_by_label("Key or part of it").fill("k")
        press("Find")
        page.get_by_label("Take all that fit").check()
        press("Close", "test orders", "Closed 60 findings")
        go("Queue")
        expect(page.locator(".work .id")).to_have_text([MARKUP])
        go("Alerts")
        page.locator(".work").get_by_role("checkbox").first.check()
        press("Acknowledge", said="Acknowledged 1")
        go("Report")
        expect(page.locator("#records")).to_contain_text("Decide on this finding")

        scripted = browser.new_context(storage_state=context.storage_state()).new_page()
        for url in (link, incident, finding, trace):
            scripted.goto(url)
            assert Axe().run(scripted).violations_count == 0, Axe().run(scripted).generate_report()

    job.run()
    assert job.list("findings", "key assignee") == [(MARKUP, "logistics")]
    assert "Büro" in job.list("alerts", "acknowledged_by", "--state", "all")


def test_typed_work_survives_paging_a_double_click_and_a_question(job, serve):
    link, _ = serve()
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program("chromium")).new_page()
        page.goto(link)
        page.get_by_label("Your name").fill("accounts")
        page.get_by_role("button", name="Continue").click()
        page.get_by_role("link", name="Findings", exact=True).click()
        page.get_by_role("checkbox", name="K00").check()
        page.get_by_label("Reason or comment").fill("one delivery")
        page.get_by_role("button", name="Next page").click()
        expect(page.locator(".decide")).to_contain_text("Also ticked on other pages: 1")
        expect(page.get_by_label("Reason or comment")).to_have_value("one delivery")

        page.get_by_role("checkbox", name="INV-4171").check()
        page.get_by_role("button", name="Pair", exact=True).click()
        expect(page.get_by_role("alert")).to_contain_text("3.00 sent and 77.00 booked")
        page.get_by_label("They belong together").check()
        page.get_by_role("button", name="Pair", exact=True).click()
        expect(page.locator(".work")).to_contain_text("Paired by accounts: INV-4171 + K00")

        page.get_by_role("checkbox", name="K59").check()
        page.get_by_label("Reason or comment").fill("a trial")
        page.get_by_role("button", name="Close", exact=True).dblclick(delay=20)
        expect(page.get_by_role("status")).to_have_text("Closed 1 finding.")
    assert closed(job) == [("K59", "accounts", "a trial")]


def test_without_the_token_everything_is_refused(serve):
    link, client = serve()
    for path in ("/", "/name", "/report", "/reports/index.xlsx", "/static/report.css", "/none", "/?token=ä"):
        for method in ("GET", "POST", "OPTIONS"):
            assert client.request(method, path, headers={"X-Remote-User": "boss"}).status_code == 403
    assert "Your name" in client.get(link).text


def test_one_s_own_name_can_be_corrected(client):
    page = client.post("/name", data={"csrf": field(client.get("/name"), "csrf"), "name": "controlling"})
    assert '<span class="files soft">controlling <a' in page.text


def test_a_foreign_host_origin_or_form_is_refused(job, client):
    form = closing(client.get("/findings"))
    assert client.get("/findings", headers={"Host": "other.example"}).status_code == 403
    for origin in ("http://other.example", "http://127.0.0.1:1", "null"):
        assert client.post("/findings", data=form, headers={"Origin": origin}).status_code == 403
    for csrf in ("", "wrong"):
        assert client.post("/findings", data=form | {"csrf": csrf}).status_code == 403
    client.get("/findings", params=form)
    assert closed(job) == []
    assert client.post("/findings", data=form).status_code == 200
    assert len(closed(job)) == 1


def test_bad_input_is_refused_and_not_ignored(job, client):
    job.write("out/notes.txt", "private")
    page = client.get("/findings")
    for query in ("kind=x", "state=x", "interface=x", "from=yesterday", "from=2026-06-02&to=2026-06-01"):
        assert client.get(f"/findings?{query}").status_code == 400
    for path in ("/none", "/findings/none", "/reports/notes.txt", "/reports/%2e%2e/recon.toml"):
        assert client.get(path).status_code == 404
    for change in ({"text": "…"}, {"chosen": []}, {"action": "reopen"}, {"action": "pair"}, {"action": "assign"}):
        assert client.post("/findings", data=closing(page, **change)).status_code == 422
    assert client.post("/findings", data=closing(page, action="resend")).status_code == 400
    assert "0 findings fit" in client.get("/findings?text=%25").text
    assert "Page 2 of 2" in client.get(f"/findings?page={10**30}").text
    assert client.get("/reports/index.xlsx").content.startswith(b"PK")
    assert closed(job) == []


def test_the_user_header_is_believed_only_from_the_proxy(serve):
    named = {"X-Remote-User": "boss"}
    _, elsewhere = serve("--user-header", "X-Remote-User", "--trusted-proxy", "127.0.0.2")
    assert elsewhere.get("/", headers=named | {"X-Forwarded-For": "127.0.0.2"}).status_code == 403
    _, proxy = serve("--user-header", "X-Remote-User", "--trusted-proxy", "127.0.0.1")
    assert proxy.get("/").status_code == 403
    assert proxy.get("/", headers={"X_Remote_User": "boss"}).status_code == 403
    assert "boss" in proxy.get("/", headers=named).text


def test_a_stale_page_decides_nothing(job, client):
    page = client.get("/findings?text=K00")
    job.run()
    assert field(client.get("/findings?text=K00"), "chosen") == field(page, "chosen")
    job.append("sent.csv", "K00,2026-06-01 11:00,3")
    job.run()
    for form in (closing(page), closing(page, all=field(page, "all"))):
        refusal = client.post("/findings?text=K00", data=form)
        assert (refusal.status_code, "a trial</textarea>" in refusal.text) == (409, True)
    job.recon("assign", field(page, "chosen").partition(":")[0], "--to", "logistics")
    assert client.post("/findings", data=closing(refusal)).status_code == 409
    assert closed(job) == []


def test_during_a_run_pages_work_and_a_decision_keeps_its_text(job, client):
    text = "long " * 200 + MARKUP
    with FileLock(job.folder / "state/lock"):
        assert client.get("/report").status_code == 200
        refusal = client.post("/findings?text=K00", data=closing(client.get("/findings?text=K00"), text=text))
    assert refusal.status_code == 503
    assert "try again" in refusal.text
    assert f"{html.escape(text)}</textarea>" in refusal.text
    assert 'aria-label="K00" checked' in refusal.text
    client.post("/findings", data=closing(refusal, text=text))
    assert closed(job) == [("K00", "accounts", text)]


def test_a_run_waits_for_a_decision(job):
    job.sent(f"A,{T},1")
    job.booked(f"A,{T},1")
    job.run()
    holding = threading.Event()

    def decide_slowly():
        with deciding(load(job.folder / "recon.toml")):
            holding.set()
            threading.Event().wait(1)

    thread = threading.Thread(target=decide_slowly)
    thread.start()
    assert holding.wait(60)
    assert job.run().status == 0
    thread.join()


def test_the_pages_follow_the_settings(job, client):
    job.configure({"language": "de"})
    assert "1 Befund geschlossen." in client.post("/findings", data=closing(client.get("/findings"))).text
    job.write("recon.toml", "[")
    assert client.get("/findings").status_code == 503


def test_a_list_after_a_failed_source_does_not_pass_for_complete(job, client):
    assert "Not everything could be checked" not in client.get("/findings").text
    job.remove("booked.csv")
    job.run()
    assert "Not everything could be checked" in client.get("/findings").text


def test_a_postgresql_ledger_is_searched_and_decided_on(job, client, postgres):
    job.configure({"database": postgres.new_database(), "state_dir": "other"})
    assert "Nothing has been checked yet" in client.get("/report").text
    job.run()
    assert "Page 2 of 2" in client.get("/findings?page=2").text
    assert "Page 1 of 2" in client.get("/queue").text
    assert "0 findings fit" in client.get("/findings?text=ö.+(&overdue=on").text
    client.post("/findings", data=closing(client.get("/findings?text=k07")))
    assert closed(job) == [("K07", "accounts", "a trial")]
