// Tables: fitting them to their width, and the keyboard.

// A table that is a little too wide is shrunk. One that would get too small scrolls instead.
function fitTables(root, smallest = 0.72) {
  for (const frame of root.querySelectorAll(".scroll")) {
    const table = frame.querySelector("table");
    table.style.zoom = "";
    const fit = frame.clientWidth / table.offsetWidth;
    if (fit < 0.999 && fit > smallest) table.style.zoom = 0.97 * fit;
    const scrolls = frame.scrollWidth > frame.clientWidth || frame.scrollHeight > frame.clientHeight;
    // A table whose rows take the focus is scrolled from them.
    if (scrolls && !frame.dataset.live) frame.tabIndex = 0;
    else frame.removeAttribute("tabindex");
    frame.onscroll = () => nameHiddenColumns(frame);
    nameHiddenColumns(frame);
  }
}

// A touch screen has no scroll bar to show that a table goes on.
function nameHiddenColumns(frame) {
  const hint = frame.previousElementSibling;
  const edge = frame.getBoundingClientRect().right + 2;
  const beyond = [...frame.querySelectorAll("thead th")].filter((head) => head.getBoundingClientRect().right > edge);
  const last = beyond.slice(-2).map((head) => head.textContent).join(", ");
  const more = beyond.length > 2 ? msg(" and {count} more", { count: beyond.length - 2 }) : "";
  hint.hidden = frame.scrollWidth <= frame.clientWidth + 2;
  setText(hint, beyond.length ? msg("Scroll for {columns}{more} →", { columns: last, more }) : msg("← Scroll back"));
}

const choosableRows = (frame) => [...frame.querySelectorAll("tr[data-threshold]")];

// A table is one tab stop: the row that last had the focus, or else the selected one.
function setTabStop(frame, row) {
  for (const each of choosableRows(frame)) each.tabIndex = each === row ? 0 : -1;
}

function onRowChosen(frame, choose) {
  const rows = choosableRows(frame);
  setTabStop(frame, rows[0]);
  rows.forEach((row, index) => {
    row.onclick = () => choose(row);
    row.onfocus = () => setTabStop(frame, row);
    row.onkeydown = (event) => {
      const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10, Home: -rows.length, End: rows.length };
      if (event.key === "Enter" || event.key === " ") choose(row);
      else if (event.key in steps) rows[clamp(index + steps[event.key], 0, rows.length - 1)].focus();
      else return;
      event.preventDefault();
    };
  });
}

// The selected threshold gets a row of its own where the threshold table has none.
function markTables(explorer) {
  const { stop, review, recommended, edited, data } = explorer;
  const frame = explorer.root.querySelector('[data-live="sorted"]');
  const rows = choosableRows(frame);
  const live = frame.querySelector(".live");
  const isOnTable = explorer.isAsDrawn(stop);
  for (const row of rows) {
    selectRow(row, isOnTable && row.stop === stop);
    if (edited) row.classList.toggle("marked", row.stop === recommended);
    for (const cell of edited ? row.querySelectorAll("[data-sum]") : []) {
      setText(cell, edited.text("chosenOn", cell.dataset.sum, row.stop) ?? cell.textContent);
    }
  }
  const selected = rows.find((row) => isOnTable && row.stop === stop);
  if (selected && !frame.matches(":focus-within")) setTabStop(frame, selected);
  live.hidden = Boolean(selected) || !isOnTable;
  live.classList.toggle("marked", stop === recommended && data.review === data.recommendedReview);
  for (const cell of live.querySelectorAll("[data-cell]")) setText(cell, explorer.text(cell.dataset.cell, stop, true));
  const looser = rows.find((row) => (data.lowerIsPositive ? row.stop > stop : row.stop < stop));
  live.parentElement.insertBefore(live, looser ?? null);

  for (const row of explorer.all('[data-live="first"] tr[data-threshold]')) {
    selectRow(row, row.stop === stop && (review ?? stop) === stop);
  }
}

function selectRow(row, isSelected) {
  row.classList.toggle("selected", isSelected);
  row.setAttribute("aria-selected", isSelected);
}
