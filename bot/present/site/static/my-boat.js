// The visitor's own boat: kept in their browser for this site alone, and marked in every table.

const myBoat = {
  key: "fleetodds " + new URL(document.documentElement.dataset.top, location.href).pathname,

  get() {
    try {
      return localStorage.getItem(this.key) || "";
    } catch {
      return ""; // the browser keeps nothing
    }
  },

  set(boat) {
    try {
      localStorage.setItem(this.key, boat);
    } catch {
      // likewise
    }
  },
};

const ownPage = `boats/${myBoat.get()}.html`;
for (const link of document.querySelectorAll("main a")) {
  if (link.pathname.endsWith(ownPage)) (link.closest("tr") || link).classList.add("mine");
}
