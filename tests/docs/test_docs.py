"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from harness import DAY, ROOT, ago
from partners import Endpoint
from servers import program

PAGES = {path: path.read_text("utf-8") for path in [ROOT / "README.md", ROOT / "CHANGELOG.md", *ROOT.glob("docs/*.md")]}
RECIPES = {text.partition("\n")[0]: text for text in PAGES[ROOT / "docs/recipes.md"].split("\n## ")[1:]}
del RECIPES["Business formats"]  # describes them, and has no sample


def block(text, language):
    return re.search(f"```{language}\n(.*?)```", text, re.DOTALL)[1]


@pytest.mark.parametrize("title", RECIPES)
def test_recipe(job, title):
    recipe = RECIPES[title]
    settings = block(recipe, "toml")
    empty = '{ path = "none.csv", key = "key", time = "time" }'
    other = "".join(f"{side} = {empty}\n" for side in ("sent", "booked") if f"interface.{side}" not in settings)
    head = 'timezone = "Europe/Berlin"\n[[interface]]\nname = "a"\ndirection = "b"\n'
    job.write("recon.toml", head + other + settings)
    job.sent(file="none.csv")
    log_name = re.search(r"`(.*)`\n```text", recipe)[1]
    job.write(log_name, block(recipe, "text"), "cp1252" if "datev" in settings else "utf-8")

    result = job.run()

    assert result.status == 1, result.output
    promised = dict(re.findall(r"`(\w+) = ([\d.]+)`", recipe.partition("Gives")[2]))
    (row,) = job.rows("days", "--day", DAY)
    assert promised
    assert job.lines("sent").failed == job.lines("booked").failed == 0
    assert {name: str(row[name]) for name in promised} == promised


def test_the_provider_s_recipe_reads_each_currency_in_its_own_unit(job):
    recipe = RECIPES["A payment provider's export"]
    amounts = {4711: "129.90,EUR", 4713: "800,JPY", 4714: "500,ISK", 4715: "7000,MGA"}
    sent = "".join(f"{key},{DAY} 09:00,{amount}\n" for key, amount in amounts.items())
    run_recipe(job, recipe, "balance-1.csv", block(recipe, "text"), sent)
    assert {each["key"] for each in job.rows("findings")} <= {"4712"}
    assert job.rows("days", "--day", DAY)[0]["booked"] == 4


def test_the_idoc_recipe_still_finds_a_second_idoc_and_the_latest_error(job):
    recipe = RECIPES["An SAP IDoc status table"]
    more = "0000000000900104;0000004711;20260601;091610;53;Document posted\n"
    more += "0000000000900103;0000004713;20260601;093040;64;Ready to be passed on\n"
    more += "0000000000900103;0000004713;20260601;110000;51;Period is closed\n"
    sent = "".join(f"{key},{DAY} 09:00,,\n" for key in (4711, 4712, 4713))
    run_recipe(job, recipe, "edids.csv", block(recipe, "text") + more, sent)
    assert {each["key"]: each["kind"] for each in job.rows("findings")} == {"4711": "duplicate", "4713": "missing"}
    assert [each["error"] for each in job.rows("queue")] == ["Period is closed"]


def run_recipe(job, recipe, name, log, sent):
    other = 'sent = { path = "sent.csv", key = "key", time = "time", value = "value", currency = "currency" }\n'
    head = 'timezone = "Europe/Berlin"\n[[interface]]\nname = "a"\ndirection = "b"\n'
    job.write("recon.toml", head + other + block(recipe, "toml"))
    job.write("sent.csv", "key,time,value,currency\n" + sent)
    job.write(name, log)
    job.run()


def test_every_link_leads_somewhere():
    for page, text in PAGES.items():
        for file, anchor in re.findall(r"\]\((?!https:)([\w/.-]*)(?:#([\w-]+))?\)", text):
            target = (page.parent / file).resolve() if file else page
            assert target.exists(), f"{page.name}: {file}"
            headings = re.findall("^#+ (.*)", PAGES[target], re.MULTILINE) if anchor else []
            assert not anchor or anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_changelog_begins_with_this_release():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    assert re.search("^## (.*)", PAGES[ROOT / "CHANGELOG.md"], re.MULTILINE)[1] == version


def test_the_crontab_has_nothing_that_cron_misreads():
    crontab = (ROOT / "cron/recon").read_text()
    assert crontab.endswith("\n")
    assert "%" not in crontab


def test_the_documented_user_gets_a_home_folder_that_cron_can_enter():
    """cronie starts no job if it cannot change to the user's home."""
    setup = (ROOT / "docs/operating.md").read_text()
    (home,) = re.findall(r"^    useradd .*--home-dir (\S+) recon$", setup, re.MULTILINE)
    assert home in re.findall(r"install -d -o recon (\S+)", setup)


@pytest.mark.slow
@pytest.mark.parametrize("schedule", ["30 4 * * *", "#*/15 * * * *"])
def test_the_crontab_s_own_line_works_in_an_empty_environment(job, stack, schedule):
    hook = stack.enter_context(Endpoint())
    crontab = (ROOT / "cron/recon").read_text()
    (command,) = re.findall(rf"^{re.escape(schedule)} recon (.*)", crontab, re.MULTILINE)
    installed = crontab.replace("/opt/recon/bin", str(Path(sys.executable).parent)).replace(
        "/etc/recon", str(job.folder)
    )
    environment = dict(re.findall(r"^(\w+)=(.*)", installed, re.MULTILINE))
    job.configure({"notify": {"url": "${HOOK}"}})
    job.write("secrets", f"HOOK={shlex.quote(f'json://127.0.0.1:{hook.port}/')}\n")
    job.sent(f"A,{ago(hours=5)},1")
    job.booked(f"A,{ago(hours=5)},1")

    def cron():
        done = subprocess.run(["/bin/sh", "-c", command], env=environment, cwd="/", capture_output=True, text=True)
        return done.stdout + done.stderr

    assert cron() == ""
    assert hook.calls == []
    assert "</html>" in job.page()

    job.remove("booked.csv")
    cron()
    assert "A source failed" in hook.calls[0].body


def test_systemd_accepts_the_units():
    units = sorted(ROOT.glob("cron/recon.*"))
    done = subprocess.run([program("systemd-analyze"), "verify", *units], capture_output=True, text=True)
    assert len(units) == 2
    assert done.returncode == 0, done.stderr
    assert "recon" not in done.stderr
