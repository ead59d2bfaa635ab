// Choosing two boats. The address always names the choice, so that it can be sent to others.

const form = document.getElementById("chooser");
const { boat, opponent } = form.elements;
const answer = document.getElementById("answer");
const answers = new Map(); // by boat, and then by opponent

// Each boat's script calls this.
function fleetoddsAnswers(id, byOpponent) {
  answers.set(id, byOpponent);
  show();
}

function load(id) {
  const script = document.createElement("script");
  script.src = `boats/${id}.js?v=${form.dataset.version}`;
  script.onerror = () => answer.replaceChildren(paragraph(form.dataset.failed));
  document.head.append(script);
}

function paragraph(text) {
  return Object.assign(document.createElement("p"), { textContent: text });
}

function side(figures, select) {
  const box = document.getElementById("side").content.cloneNode(true);
  const link = box.querySelector("a");
  link.textContent = select.selectedOptions[0].textContent;
  link.href = `boats/${select.value}.html`;
  for (const field of box.querySelectorAll("[data-show]")) {
    field.textContent = figures[field.dataset.show];
  }
  box.querySelector(".bar").style.setProperty("--share", `${100 * figures.share}%`);
  return box;
}

function show() {
  answer.replaceChildren();
  if (!boat.value || !opponent.value) return;
  if (boat.value === opponent.value) return answer.append(paragraph(form.dataset.same));
  if (!answers.has(boat.value)) return load(boat.value);
  const duel = answers.get(boat.value)[opponent.value];
  if (!duel) return answer.append(paragraph(form.dataset.failed)); // the page is out of date
  const selects = [boat, opponent];
  answer.append(...duel.sides.map((each, at) => side(each, selects[at])));
  answer.append(...duel.notes.map(paragraph));
}

function choose(select, id) {
  select.value = currentId(id) || "";
  if (select.selectedIndex < 0) select.value = ""; // no such boat this season
}

form.addEventListener("change", () => {
  history.replaceState(null, "", `?${new URLSearchParams(new FormData(form))}`);
  show();
});

const linked = new URLSearchParams(location.search);
opponent.append(...Array.from(boat.options, (option) => option.cloneNode(true)));
choose(boat, linked.get("boat") || myBoats.get()[form.dataset.course]);
choose(opponent, linked.get("opponent"));
form.hidden = false;
show();
