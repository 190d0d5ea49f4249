// The lists of findings: the packed rows, the search, and the links that set it. It follows report.js.
const filters = document.getElementById("filters");
const ROWS_AT_ONCE = 100;
const LONGEST_KEY = 600;
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const counted = (count) => count.toLocaleString(document.documentElement.lang);
const folded = (text) => text.normalize("NFC").trim().toUpperCase();

async function copy(code, trigger) {
  getSelection().selectAllChildren(code);
  // A page from a file share is no secure context, and has no clipboard API.
  const copied = await navigator.clipboard?.writeText(code.textContent).then(() => true, () => false);
  if (copied || document.execCommand("copy")) trigger.textContent = filters.dataset.copied;
}

function addButtons(body) {
  const details = body.querySelector("details");
  if (!details || body.querySelector(".opener")) return;
  const opener = button({ className: "opener", ariaLabel: details.firstElementChild.textContent });
  opener.onclick = () => (details.open = !details.open);
  details.ontoggle = () => opener.setAttribute("aria-expanded", details.open);
  details.ontoggle();
  body.rows[0].cells[0].prepend(opener);
  addCopyButtons(body);
}

function addCopyButtons(root) {
  for (const code of all(".command code", root)) {
    code.after(button({ textContent: filters.dataset.copy, onclick: (event) => copy(code, event.target) }));
  }
}

function rowOf(body, detailed) {
  const [key, origin, next] = [body.dataset.key, body.dataset.origin, body.dataset.next].map(folded);
  // Advice and commands are alike in every row, and would match anything.
  const searched = all(".id, .place, .whence time, .timeline, .details, .reason, .prose", body).map((each) => each.textContent);
  const text = folded([key, origin, ...searched].join("\n"));
  const keys = [key, ...key.split(" + "), folded(body.id.slice(2)), folded(body.dataset.incident)];
  return { body, detailed, text, keys, otherSteps: [origin, ...origin.split(" + "), next].filter(Boolean), ...body.dataset };
}

// As the macro of that name in parts.html.
function whence(file, line, time, origin) {
  const small = element("small", { className: "whence" });
  if (file) small.append(element("span", { className: "place", textContent: line ? `${file}:${line}` : file }), " ");
  if (time) small.append(element("time", { textContent: time }), " ");
  if (origin) {
    small.append(document.getElementById("origin").content.cloneNode(true));
    small.querySelector(".id").textContent = origin;
  }
  return small;
}

function packedBody(list, [id, interfaceId, incident, kind, first, last, since, key, next, name, reason, file, line, time, origin, ...cells]) {
  const body = element("tbody", { id: `f-${id}`, className: "brief" });
  Object.assign(body.dataset, { interface: interfaceId, incident, kind, first, last, key, origin, next });
  const row = body.insertRow();
  const shown = key.length > LONGEST_KEY ? `${key.slice(0, LONGEST_KEY - 1)}…` : key || name;
  row.insertCell().append(element("span", { className: "id", textContent: shown }), whence(file, line, time, origin));
  row.insertCell().append(document.getElementById(`name-${interfaceId}`).content.cloneNode(true));
  for (const text of cells) {
    const cell = row.insertCell();
    Object.assign(cell, { textContent: text, className: list.headings[cell.cellIndex].className });
  }
  row.cells[2].dataset.sort = first.replaceAll("-", "");
  if (list.isClosed) {
    for (const cell of [...row.cells].slice(-2)) cell.className = "prose";
    return body;
  }
  row.lastChild.dataset.sort = -since;
  body.append(document.getElementById("brief").content.cloneNode(true));
  body.rows[1].cells[0].colSpan = row.cells.length;
  body.querySelector(".reason").textContent = reason;
  body.querySelector(".trace").hidden = !key;
  body.querySelector(".command code").textContent = `recon close ${id} --reason "…"`;
  return body;
}

async function unpack(lists) {
  const packed = document.getElementById("packed").textContent;
  if (!packed) return;
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  const columns = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  for (const list of lists) {
    const own = columns[list.name] ?? [[]];
    const rows = own[0].map((_, at) => rowOf(packedBody(list, own.map((column) => column[at])), false));
    for (const row of list.rows) rows.splice(Number(row.place), 0, row);
    list.rows = rows;
  }
}

// Python writes a named group and its flags otherwise. Null stands for a pattern that a browser cannot follow.
function compiled(pattern) {
  try {
    return new RegExp(pattern.replaceAll("(?P<", "(?<").replace(/^\(\?i\)/, "").replace(/^\\A/, "^").replace(/\\Z$/, "$$"), "i");
  } catch {
    return null;
  }
}

// The keys that an interface's sources would make of this text.
function spellings(text, rules = []) {
  const keys = rules.map(({ pattern, zeros }) => {
    const parts = text.split("|").map((part) => (pattern && compiled(pattern)?.exec(part.trim())?.[1]) || part);
    return parts.map((part) => (zeros ? folded(part).replace(/^0+(?=.)/, "") : folded(part))).join("|");
  });
  return new Set([folded(text), ...keys]);
}

function startSearch() {
  const rules = JSON.parse(document.getElementById("key-rules").textContent);
  const lists = all(".kind").map((box) => {
    const table = box.querySelector("table");
    const rows = [...table.tBodies].map((body) => rowOf(body, true));
    const name = box.dataset.kind;
    const headings = [...table.tHead.rows[0].cells];
    return { box, table, rows, name, headings, isClosed: name === "closed", count: Number(box.dataset.count), room: ROWS_AT_ONCE };
  });
  const wanted = () => Object.fromEntries(new FormData(filters));

  function draw() {
    const { text, kind, day, incident, interface: interfaceId } = wanted();
    const sought = folded(text);
    const keys = Object.fromEntries([...filters.elements.interface.options].map(({ value }) => [value, spellings(text, rules[value])]));
    const anywhere = new Set(Object.values(keys).flatMap((own) => [...own]));
    const isExact = (row) =>
      sought !== "" && (row.keys.some((key) => keys[row.interface].has(key)) || row.otherSteps.some((key) => anywhere.has(key)));
    const isChosen = (row) =>
      ["", row.kind].includes(kind) && ["", row.interface].includes(interfaceId) && ["", row.incident].includes(incident) &&
      (!day || (row.first <= day && day <= row.last));
    const filtered = Boolean(sought || kind || day || interfaceId || incident);
    let matches = 0;
    for (const list of lists) {
      let rows = list.rows.filter((row) => isChosen(row) && (row.text.includes(sought) || isExact(row)));
      const column = list.headings.findIndex((heading) => heading.ariaSort);
      if (column >= 0) rows = sorted(rows, (row) => row.body.rows[0].cells[column], list.headings[column]);
      else if (sought) rows.sort((a, b) => isExact(b) - isExact(a));
      const drawn = rows.filter((row, at) => at < list.room || (row.detailed && column < 0)).map((row) => row.body);
      drawn.forEach(addButtons);
      for (const body of [...list.table.tBodies]) body.remove(); // the head stays, and with it the focus
      list.table.append(...drawn);
      labelCells(list.table);
      list.box.hidden = rows.length === 0;
      list.box.querySelector(".tally").textContent = filtered ? `${counted(rows.length)} / ${counted(list.count)}` : counted(list.count);
      list.box.querySelector(".further").hidden = drawn.length === rows.length;
      list.box.querySelector(".further b").textContent = `${counted(drawn.length)} / ${counted(rows.length)}`;
      if (list.isClosed && filtered) list.box.open = true;
      matches += rows.length;
    }
    const exact = lists.flatMap((list) => list.rows.filter(isExact));
    const absent = (own) => own.reduce((sum, list) => sum + list.count - list.rows.length, 0);
    const ofIncident = lists.flatMap((list) => (list.isClosed ? [] : list.rows.filter((row) => row.incident === incident)));
    const leftOut = incident
      ? filters.elements.incident.selectedOptions[0].dataset.count - ofIncident.length + absent(lists.filter((list) => list.isClosed))
      : absent(lists);
    const shown = {
      coverage: filtered,
      "no-match": matches === 0 && exact.length === 0,
      "no-exact": sought && matches > 0 && exact.length === 0,
      "filtered-out": exact.length > 0 && !exact.some(isChosen),
      "all-searched": leftOut === 0 && !incident,
      "whole-incident": leftOut === 0 && incident,
      "left-out": leftOut > 0,
      "key-limits": sought,
      "text-limits": sought && lists.some((list) => list.rows.some((row) => !row.detailed)),
      "pattern-limits": sought && Object.values(rules).flat().some(({ pattern }) => pattern && !compiled(pattern)),
    };
    for (const [id, isShown] of Object.entries(shown)) document.getElementById(id).hidden = !isShown;
    document.querySelector("#left-out b").textContent = counted(leftOut);
  }

  // Each entry of the browser's history has its own search, so that Back brings it back.
  function search(values) {
    for (const name of Object.keys(wanted())) filters.elements[name].value = values[name] ?? "";
    changed();
  }
  function changed() {
    for (const list of lists) list.room = ROWS_AT_ONCE;
    draw();
    history.replaceState(wanted(), "");
  }

  addCopyButtons(document.getElementById("todo"));
  filters.hidden = false;
  filters.oninput = changed;
  filters.onsubmit = (event) => event.preventDefault();
  filters.onreset = (event) => {
    event.preventDefault();
    for (const list of lists) for (const heading of list.headings) heading.ariaSort = null;
    search({});
  };
  for (const list of lists) {
    list.table.reorder = draw;
    list.box.querySelector(".further button").onclick = () => {
      list.room += 5 * ROWS_AT_ONCE;
      draw();
    };
  }
  addEventListener("popstate", () => search(history.state ?? wanted()));
  addEventListener("click", (event) => {
    const link = event.target.closest("a[data-day], a[href^='#kind-'], a[href^='#f-']");
    if (!link || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    location.hash = link.hash;
    search(link.dataset);
    ((!link.dataset.incident && document.querySelector(`${link.hash}:not([hidden])`)) || filters).scrollIntoView();
  });
  search(history.state ?? {});
  unpack(lists).finally(draw);
}

if (filters) startSearch();
