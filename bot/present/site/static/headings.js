// Keeps the races' headings in view while the page scrolls past a table of scores. CSS's sticky
// position cannot, as the table is in a box that scrolls sideways.

function keepHeadingsInView() {
  for (const table of document.querySelectorAll(".scores")) {
    const { top, height } = table.getBoundingClientRect();
    const lowest = height - 2 * table.tHead.offsetHeight;
    table.tHead.style.setProperty("--scrolled", `${Math.max(0, Math.min(-top, lowest))}px`);
  }
}

addEventListener("scroll", keepHeadingsInView, { passive: true });
