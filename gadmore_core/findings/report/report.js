const search = document.getElementById("search");
const more = document.getElementById("more");
const rows = [...document.querySelectorAll("#nodes tbody tr")];
const cases = [...document.querySelectorAll(".case")];
const pageSize = 25;
let limit = pageSize;

function filter() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = (element) => {
    const text = element.textContent.toLowerCase();
    return words.every((word) => text.includes(word));
  };
  let found = 0;
  for (const row of rows) row.hidden = !(matches(row) && ++found <= limit);
  for (const item of cases) item.hidden = !matches(item);
  more.hidden = found <= limit;
  document.getElementById("count").textContent = found
    ? `Showing ${Math.min(found, limit)} of ${found}`
    : "None of the listed nodes matches";
}

search.addEventListener("input", () => {
  limit = pageSize;
  filter();
});
more.addEventListener("click", () => {
  limit *= 4;
  filter();
});
document.getElementById("nodes").addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (link) document.getElementById(link.hash.slice(1)).hidden = false;
});
filter();
