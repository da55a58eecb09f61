const table = document.getElementById("students");
const body = table.tBodies[0];
const collator = new Intl.Collator(undefined, { numeric: true });

for (const heading of table.tHead.rows[0].cells) {
  heading.addEventListener("click", () => {
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    // A dash, for no score, comes before zero.
    const number = (text) => (isNaN(text) ? -1 : Number(text));
    const numeric = heading.classList.contains("number");
    const compare = numeric ? (a, b) => number(a) - number(b) : collator.compare;
    const rows = [...body.rows].map((row) => [row.cells[heading.cellIndex].textContent, row]);
    rows.sort(([a], [b]) => sign * compare(a, b));
    body.replaceChildren();
    for (const [, row] of rows) body.append(row);
  });
}

// As search.py does. The words are kept in the history, so that Back finds them again.
const filter = document.getElementById("filter");
function search() {
  const plain = filter.value.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "");
  const words = plain.match(/[\p{L}\p{N}]+/gu) ?? [];
  for (const row of body.rows) row.hidden = !words.every((word) => row.dataset.search.includes(word));
}
filter.addEventListener("input", () => {
  search();
  history.replaceState(filter.value, "");
});
addEventListener("pageshow", () => {
  filter.value = history.state ?? "";
  search();
});

let folded = [];
addEventListener("beforeprint", () => {
  folded = [...document.querySelectorAll("#attention details:not([open])")];
  for (const each of folded) each.open = true;
});
addEventListener("afterprint", () => folded.forEach((each) => (each.open = false)));
