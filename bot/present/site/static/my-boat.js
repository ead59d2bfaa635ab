// The visitor's own boats, one on each course. They are kept in the browser, for this site alone.

let retiredIds = {};

// The id that a boat or a course has now. A merge retires one of the two that it had.
function currentId(id) {
  return Object.hasOwn(retiredIds, id) ? retiredIds[id] : id;
}

const myBoats = {
  key: "fleetodds boats " + new URL(document.documentElement.dataset.top, location.href).pathname,

  // Returns each boat's id by its course's.
  get() {
    try {
      const stored = Object.entries(JSON.parse(localStorage.getItem(this.key)) ?? {});
      return Object.fromEntries(stored.map((ids) => ids.map(currentId)));
    } catch {
      return {}; // the browser keeps nothing
    }
  },

  // With no boat, it forgets the one on that course.
  set(course, boat) {
    localStorage.setItem(this.key, JSON.stringify({ ...this.get(), [course]: boat }));
  },
};

function markMyBoats() {
  const pages = Object.values(myBoats.get()).map((id) => `/boats/${id}.html`);
  for (const link of document.querySelectorAll("main section a")) {
    if (pages.some((page) => link.pathname.endsWith(page))) {
      (link.closest("tr") || link).classList.add("mine");
    }
  }
}

// "This is my boat", on a boat's page. A second press takes it back.
function offerToRemember(claim) {
  const button = claim.querySelector("button");
  const { course, boat } = button.dataset;
  const isMine = () => myBoats.get()[course] === boat;
  button.setAttribute("aria-pressed", isMine());
  button.addEventListener("click", () => {
    myBoats.set(course, isMine() ? undefined : boat);
    button.setAttribute("aria-pressed", isMine());
  });
  claim.hidden = false;
}

// retired-ids.js calls this, before any page's own script runs.
function fleetoddsRetiredIds(ids) {
  retiredIds = ids;
  markMyBoats();
  document.querySelectorAll("#claim").forEach(offerToRemember);
}
