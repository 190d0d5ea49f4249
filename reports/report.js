// Conveniences only: the page is complete without them.
"use strict";
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const button = (properties) => Object.assign(document.createElement("button"), { type: "button", ...properties });
document.body.classList.add("scripted");

// A day after its run a page is out of date, also in a tab that was left open and on paper.
function watchAge(notice) {
  const verdict = document.querySelector(".verdict");
  function check() {
    if (Date.now() <= Date.parse(notice.dataset.from) || verdict.matches(".outdated")) return;
    notice.hidden = !document.getElementById("kept").hidden; // which says as much
    document.title = `${notice.dataset.headline} · ${document.title}`;
    verdict.classList.add("outdated");
    if (verdict.matches(".difference, .incomplete")) return;
    verdict.className = "verdict outdated uncertain";
    verdict.firstElementChild.textContent = notice.dataset.headline;
  }
  check();
  setInterval(check, 10_000);
  for (const event of ["visibilitychange", "pageshow", "beforeprint"]) addEventListener(event, check);
  // The notice stays in view, and must not cover what a link leads to.
  const makeRoom = () => (document.documentElement.style.scrollPaddingTop = `${notice.offsetHeight}px`);
  makeRoom();
  new ResizeObserver(makeRoom).observe(notice);
}
all("#stale").forEach(watchAge);

// A link to something folded unfolds it.
addEventListener("click", ({ target }) => {
  const folded = document.getElementById(target.closest("a[href^='#']")?.hash.slice(1));
  if (folded?.matches("details")) folded.open = true;
});

for (const calendar of all(".latest")) calendar.scrollLeft = calendar.scrollWidth;

function sortValue(cell) {
  const time = cell?.querySelector("time:not(.whence *)");
  if (time) return Date.parse(time.dateTime);
  if (cell?.dataset.sort) return Number(cell.dataset.sort);
  const text = (cell?.querySelector(":scope > .id") ?? cell)?.textContent.trim() ?? "";
  if (!cell?.classList.contains("n")) return text;
  const mark = document.documentElement.lang === "de" ? "," : ".";
  const digits = text.replace("−", "-").replace(new RegExp(`[^-0-9${mark}]`, "g"), "").replace(",", ".");
  return digits ? Number(digits) : -Infinity;
}

const collator = new Intl.Collator(undefined, { numeric: true });

function compare(a, b) {
  return typeof a === "number" && typeof b === "number"
    ? (a > b) - (a < b)
    : collator.compare(a, b);
}

// Amounts are in order only within their currency, which stands after the number or in another column.
function unitOf(cell) {
  if (!cell?.classList.contains("n") || cell.dataset.sort) return "";
  return cell.dataset.unit ?? cell.textContent.trim().replace(/^\S*\s*/, "");
}

function sorted(items, cellOf, heading) {
  const sign = heading.ariaSort === "ascending" ? 1 : -1;
  const valued = items.map((item) => ({ item, unit: unitOf(cellOf(item)), value: sortValue(cellOf(item)) }));
  const byUnit = (a, b) => !a.unit - !b.unit || compare(a.unit, b.unit);
  return valued.sort((a, b) => byUnit(a, b) || sign * compare(a.value, b.value)).map(({ item }) => item);
}

for (const table of all("table.sortable")) {
  const headings = all(":scope > thead th", table);
  table.reorder = (column) => table.append(...sorted([...table.tBodies], (body) => body.rows[0].cells[column], headings[column]));
  headings.forEach((heading, column) => {
    const sort = () => {
      const order = heading.ariaSort === "ascending" ? "descending" : "ascending";
      for (const other of headings) other.ariaSort = other === heading ? order : null;
      table.reorder(column);
    };
    heading.replaceChildren(button({ textContent: heading.textContent, onclick: sort }));
  });
}

// On a phone a row is a card, in which each figure needs its heading.
function labelCells(table) {
  for (const cell of all(":scope > tbody > tr:first-child > td:not([colspan])", table)) {
    cell.dataset.label = table.tHead.rows[0].cells[cell.cellIndex].textContent;
  }
}
all("table.stacked").forEach(labelCells);

// The calendar is one tab stop. The arrow keys, Home and End move within it.
for (const calendar of all("table.calendar")) {
  const rows = all("tbody tr", calendar).map((row) => all("a", row)).filter((links) => links.length);
  const makeStop = (stop) => rows.flat().forEach((link) => (link.tabIndex = link === stop ? 0 : -1));
  if (!rows.length) continue;
  makeStop(rows[0].at(-1));
  calendar.parentElement.removeAttribute("tabindex");
  calendar.addEventListener("focusin", (event) => makeStop(event.target));
  calendar.onkeydown = ({ target, key, altKey }) => {
    const row = rows.findIndex((links) => links.includes(target));
    const at = rows[row].indexOf(target);
    const distance = (link) => Math.abs(link.parentElement.cellIndex - target.parentElement.cellIndex);
    const nearest = (links = []) => [...links].sort((a, b) => distance(a) - distance(b))[0];
    const moves = {
      ArrowLeft: rows[row][at - 1], ArrowRight: rows[row][at + 1], Home: rows[row][0], End: rows[row].at(-1),
      ArrowUp: nearest(rows[row - 1]), ArrowDown: nearest(rows[row + 1]),
    };
    if (altKey || !(key in moves)) return true;
    moves[key]?.focus();
    return false;
  };
}

// Paper cannot be unfolded.
addEventListener("beforeprint", () => {
  const shut = all("details:not([open])");
  for (const details of shut) details.open = true;
  addEventListener("afterprint", () => shut.forEach((details) => (details.open = false)), { once: true });
});
