// Sorts and filters the table of all cases. Only the rows on show are in the document, which keeps it quick.
"use strict";
{
  const table = document.getElementById("all-cases");
  const [filter, onlyBest, shown, more] = ["filter", "only-best", "shown", "more"].map((id) =>
    document.getElementById(id));
  const firstLimit = Number(table.dataset.rows);
  const rows = Array.from(table.tBodies[0].rows, (element) => ({
    element,
    words: Array.from(element.cells, (cell) => cell.textContent).join(" ").toLowerCase(),
  }));
  let limit = firstLimit;

  const show = () => {
    const terms = filter.value.toLowerCase().split(/\s+/);
    const matching = rows.filter((row) =>
      terms.every((term) => row.words.includes(term)) && (!onlyBest.checked || "best" in row.element.dataset));
    const visible = matching.slice(0, limit);
    const body = document.createElement("tbody");
    for (const { element } of visible) {
      element.hidden = false;
      body.append(element);
    }
    table.tBodies[0].replaceWith(body);
    shown.textContent = `${visible.length} shown, ${matching.length} matching, ${rows.length} in all`;
    more.hidden = visible.length === matching.length;
  };

  // A cell sorts by its number if it has one, and otherwise by its text. Empty cells come last either way.
  const collator = new Intl.Collator("en", { numeric: true });
  const sortBy = (header) => {
    const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of header.parentElement.cells) other.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    for (const row of rows) {
      const cell = row.element.cells[header.cellIndex];
      row.text = cell.textContent;
      row.number = Number(cell.dataset.v);
    }
    rows.sort((a, b) => !a.text - !b.text || sign * (a.number - b.number || collator.compare(a.text, b.text)));
    show();
  };

  for (const header of table.tHead.rows[0].cells) header.addEventListener("click", () => sortBy(header));
  for (const control of [filter, onlyBest]) {
    control.addEventListener("input", () => {
      limit = firstLimit;
      show();
    });
  }
  more.addEventListener("click", () => {
    limit *= 10;
    show();
  });
  show();
}
