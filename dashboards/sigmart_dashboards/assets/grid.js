// Grid cells and headings. React sets their content as text, never as markup.
window.dashAgGridComponentFunctions = {
  // On a narrow screen, the style sheet shows each cell's heading beside it.
  Cell: ({ value, colDef }) =>
    React.createElement(
      "div",
      { "data-heading": colDef.headerName, className: value.style === "absent" && value.text === "–" ? "blank" : undefined },
      React.createElement(
        value.href ? "a" : "span",
        { className: value.style, href: value.href ?? undefined, tabIndex: value.href ? -1 : undefined },
        // A long name may wrap after a dot or a slash.
        ...value.text.split(/(?<=[./])(?=\D)/).flatMap((part) => [part, React.createElement("wbr")]),
      ),
    ),

  Heading: ({ heading, sort, sort_href }) =>
    React.createElement(
      sort_href ? "a" : "span",
      { className: "heading", href: sort_href ?? undefined, tabIndex: -1, title: sort_href ? "Sort" : undefined },
      heading + ({ asc: " ↑", desc: " ↓" }[sort] ?? ""),
    ),
};

// Arrow keys move through a grid and Enter follows a cell's link. Tab leaves the grid, which
// would otherwise stop at every cell.
document.addEventListener(
  "keydown",
  (event) => {
    if (!event.target.matches?.(".ag-cell, .ag-header-cell")) return;
    if (event.key === "Enter") event.target.querySelector("a")?.click();
    if (event.key === "Tab") {
      const grid = event.target.closest(".ag-root-wrapper");
      const stops = [...document.querySelectorAll("a[href], input, select, summary, button, .ag-root-wrapper")]
        .filter((stop) => stop === grid || (!grid.contains(stop) && stop.checkVisibility()));
      const next = stops[stops.indexOf(grid) + (event.shiftKey ? -1 : 1)];
      if (!next) return;
      event.preventDefault();
      event.stopPropagation();
      next.focus();
    }
  },
  true,
);
