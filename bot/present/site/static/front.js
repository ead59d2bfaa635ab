// How the visitor's own boats stand, at the top of the front page.

const myBoatSections = Array.from(document.querySelectorAll(".my-boat"));

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Each course's my-boat.js calls this.
function fleetoddsStanding(folder, boats) {
  const section = myBoatSections.find((each) => each.dataset.folder === folder);
  const boat = boats[myBoats.get()[section.dataset.course]];
  if (!boat) return; // it has not raced this season
  section.querySelector("h2").append(element("a", { href: boat.page }, boat.name));
  for (const { figure, about, page, note } of boat.facts) {
    const link = element("a", { href: page }, about);
    const item = element("li", {}, element("strong", {}, figure), link, element("small", {}, note));
    section.querySelector("ul").append(item);
  }
  section.hidden = false;
}

const withMyBoat = myBoatSections.filter((each) => myBoats.get()[each.dataset.course]);
document.head.append(...withMyBoat.map((each) => element("script", { src: each.dataset.script })));
document.getElementById("no-boat").hidden = withMyBoat.length > 0;
