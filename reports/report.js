// Conveniences only: the page is complete without them.
"use strict";
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const button = (properties) => Object.assign(document.createElement("button"), { type: "button", ...properties });
document.body.classList.add("scripted");

const stale = document.getElementById("stale");
if (stale) stale.hidden = Date.now() - Date.parse(stale.dataset.clock) <= 24 * 3600 * 1000;

for (const calendar of all(".latest")) calendar.scrollLeft = calendar.scrollWidth;

function sortValue(cell) {
  const time = cell?.querySelector("time");
  if (time) return Date.parse(time.dateTime);
  if (cell?.dataset.sort) return Number(cell.dataset.sort);
  const text = cell?.textContent.trim() ?? "";
  if (!cell?.classList.contains("n")) return text;
  const mark = document.documentElement.lang === "de" ? "," : ".";
  const digits = text.replace("−", "-").replace(new RegExp(`[^-0-9${mark}]`, "g"), "").replace(",", ".");
  return digits ? Number(digits) : -Infinity;
}

function compare(a, b) {
  return typeof a === "number" && typeof b === "number"
    ? (a > b) - (a < b)
    : String(a).localeCompare(String(b), undefined, { numeric: true });
}

for (const table of all("table.sortable")) {
  const headings = all(":scope > thead th", table);
  headings.forEach((heading, column) => {
    const sort = () => {
      const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      for (const other of headings) other.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      const groups = [...table.tBodies].map((body) => [sortValue(body.rows[0].cells[column]), body]);
      table.append(...groups.sort(([a], [b]) => sign * compare(a, b)).map(([, body]) => body));
    };
    heading.replaceChildren(button({ textContent: heading.textContent, onclick: sort }));
  });
}

const filters = document.getElementById("filters");

function applyFilters() {
  const wanted = Object.fromEntries(new FormData(filters));
  const text = wanted.text.trim().toLowerCase();
  for (const kind of all(".kind")) {
    const findings = all(".findings > tbody", kind);
    for (const finding of findings) {
      finding.hidden = !(
        finding.textContent.toLowerCase().includes(text) &&
        ["", kind.dataset.kind].includes(wanted.kind) &&
        ["", finding.dataset.interface].includes(wanted.interface) &&
        (!finding.dataset.day || ["", finding.dataset.day].includes(wanted.day))
      );
    }
    kind.hidden = findings.every((finding) => finding.hidden);
  }
  document.getElementById("no-match").hidden = all(".kind").some((kind) => !kind.hidden);
}

async function copy(code, trigger) {
  getSelection().selectAllChildren(code);
  // A page from a file share is no secure context, and has no clipboard API.
  const copied = await navigator.clipboard?.writeText(code.textContent).then(() => true, () => false);
  if (copied || document.execCommand("copy")) trigger.textContent = filters.dataset.copied;
}

if (filters) {
  filters.hidden = false;
  filters.oninput = applyFilters;
  filters.onsubmit = (event) => event.preventDefault();
  filters.onreset = () => setTimeout(applyFilters);
  for (const link of all("a[data-day], a[href^='#kind-'], a[href^='#f-']")) {
    link.onclick = () => {
      filters.reset();
      for (const name of ["day", "interface"]) filters.elements[name].value = link.dataset[name] ?? "";
      applyFilters();
    };
  }
  for (const finding of all(".findings > tbody")) {
    const details = finding.querySelector("details");
    const opener = button({ className: "opener", ariaLabel: details.firstElementChild.textContent });
    opener.onclick = () => (details.open = !details.open);
    details.ontoggle = () => opener.setAttribute("aria-expanded", details.open);
    details.ontoggle();
    finding.rows[0].cells[0].prepend(opener);
    const code = finding.querySelector(".command code");
    code.after(button({ textContent: filters.dataset.copy, onclick: (event) => copy(code, event.target) }));
  }
}

addEventListener("beforeprint", () => all("details.printed").forEach((details) => (details.open = true)));
