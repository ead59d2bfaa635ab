// A Print link leads to the series' page with `?print`. The style sheet makes it one A4 sheet.

// The sheet is dated even if its races are not.
const printed = document.getElementById("printed");
const today = new Date().toLocaleDateString(printed.dataset.locale, { dateStyle: "medium" });
printed.querySelector("time").textContent = today;
printed.hidden = false;

if (location.search === "?print") {
  history.replaceState(null, "", location.pathname); // so that a reload does not print again
  addEventListener("load", () => print());
}
