for (const box of document.querySelectorAll(".table")) {
  const body = box.querySelector("tbody");
  const rows = [...body.rows];
  const headings = [...box.querySelectorAll("th")];

  const table = box.querySelector("table");
  const fit = () => {
    table.classList.remove("cards");
    if (table.offsetWidth <= table.parentElement.clientWidth + 1) return;
    table.classList.add("cards");
    for (const cell of body.querySelectorAll("td:not([data-heading])")) {
      cell.dataset.heading = headings[cell.cellIndex].textContent;
    }
  };
  addEventListener("resize", fit);
  box.closest("details")?.addEventListener("toggle", fit);

  const search = box.querySelector("input");
  if (search) {
    const texts = rows.map(row => [...row.cells].map(cell => cell.textContent).join(" ").toLowerCase());
    const filter = () => {
      const words = search.value.toLowerCase().split(/\s+/);
      rows.forEach((row, i) => { row.hidden = !words.every(word => texts[i].includes(word)); });
      const shown = rows.filter(row => !row.hidden).length;
      box.querySelector("output").value = `${shown} of ${rows.length} rows`;
    };
    search.addEventListener("input", filter);
    filter();
  }

  headings.forEach((heading, column) => {
    const numeric = rows[0]?.cells[column]?.classList.contains("number");
    heading.classList.toggle("number", Boolean(numeric));
    heading.addEventListener("click", () => {
      // Numbers start with the largest and text with A. Cells without a number come last.
      const rising = heading.ariaSort ? heading.ariaSort === "descending" : !numeric;
      headings.forEach(other => { other.ariaSort = null; });
      heading.ariaSort = rising ? "ascending" : "descending";
      const text = row => row.cells[column].textContent.trim();
      const number = row => parseFloat(text(row).replace("−", "-").replace(/[,<]/g, ""));
      const sign = rising ? 1 : -1;
      const compare = numeric
        ? (a, b) => isNaN(number(a)) - isNaN(number(b)) || sign * (number(a) - number(b))
        : (a, b) => sign * text(a).localeCompare(text(b), "en", { numeric: true });
      body.append(...[...rows].sort(compare));
    });
  });
  fit();
}
