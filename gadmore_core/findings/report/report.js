const search = document.getElementById("search");
const more = document.getElementById("more");
const list = document.getElementById("nodes");
const alone = document.getElementById("alone");
const rows = [...list.tBodies[0].rows];
const cases = [...document.querySelectorAll(".case")];
const pageSize = 25;
let limit = pageSize;

function crc32(text) {
  let sum = -1;
  for (const byte of new TextEncoder().encode(text)) {
    sum ^= byte;
    for (let bit = 0; bit < 8; bit++) sum = (sum >>> 1) ^ (sum & 1 ? 0xedb88320 : 0);
  }
  return ~sum >>> 0;
}

// The page has a checksum of each id, in order of score, unless the graph is very large.
const bytes = Uint8Array.from(atob(search.dataset.checksums), (letter) => letter.charCodeAt(0));
const checksums = new Uint32Array(bytes.buffer);

function aboutUnlisted(id, found) {
  const place = checksums.indexOf(crc32(id)) + 1;
  const total = search.dataset.total;
  if (place && !rows.some((row) => row.cells[1].textContent === id)) {
    return `${id} was scored, and comes in place ${place.toLocaleString("en")} of ${total}, ` +
      "below those that are listed. gadmore review can show it.";
  }
  if (found) return "";
  return checksums.length
    ? "Nothing in the list matches, and nothing with this id was scored."
    : `Nothing in the list matches. All ${total} were scored, and gadmore review can show any.`;
}

function filter() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = (element) => {
    const text = element.textContent.toLowerCase();
    return words.every((word) => text.includes(word));
  };
  let found = 0;
  for (const row of list.tBodies[0].rows) row.hidden = !(matches(row) && ++found <= limit);
  for (const item of cases) {
    item.hidden = words.length > 0 && ![...item.querySelectorAll("h3, .reason, .node")].some(matches);
  }
  more.hidden = found <= limit;
  const count = found ? `Showing ${Math.min(found, limit)} of ${found}. ` : "";
  const unlisted = words.length ? aboutUnlisted(search.value.trim(), found) : "";
  document.getElementById("count").textContent = (count + unlisted).trim();
}

function sortBy(heading) {
  const way = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.cells) other.ariaSort = null;
  heading.ariaSort = way > 0 ? "ascending" : "descending";
  const collator = new Intl.Collator("en", { numeric: true });
  const compare = heading.matches(".number") ? (one, other) => one - other : collator.compare;
  const cell = (row) => row.cells[heading.cellIndex].textContent;
  // Empty cells come last, whichever way the column is sorted.
  const sorted = rows.toSorted((a, b) => !cell(a) - !cell(b) || way * compare(cell(a), cell(b)));
  list.tBodies[0].append(...sorted);
  filter();
}

function goTo(target) {
  target.hidden = false;
  target.scrollIntoView();
  target.focus({ preventScroll: true });
}

function showAllCases() {
  const item = document.querySelector(".alone");
  if (!item) return;
  item.classList.remove("alone");
  alone.hidden = true;
  goTo(item);
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (link) {
    // A sandboxed frame, such as MLflow's, may not follow even a link within its own page.
    if (window.top !== window) event.preventDefault();
    const target = document.getElementById(link.hash.slice(1));
    target.hidden = false;
    setTimeout(goTo, 0, target);
  } else if (event.target.matches("th button")) {
    sortBy(event.target.parentElement);
  } else if (event.target.matches(".print")) {
    event.target.closest(".case").classList.add("alone");
    alone.hidden = false;
    print();
  }
});
alone.querySelector("button").addEventListener("click", showAllCases);
search.addEventListener("input", () => {
  limit = pageSize;
  filter();
});
more.addEventListener("click", () => {
  limit *= 4;
  filter();
});
filter();
