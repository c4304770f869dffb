// Small parts. Text only ever goes in as text, since names come from users.

const $ = (id) => document.getElementById(id);
const distinct = (items) => [...new Set(items)];

function bestBy(items, merit) {
  return items.reduce((best, item) => (merit(item) > merit(best) ? item : best), items[0]);
}

function element(tag, content = [], properties = {}) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...[content].flat());
  return made;
}

/** A tap makes the `edit` to the night. */
const button = (content, edit, properties = {}) =>
  element("button", content, { onclick: () => change(edit), ...properties });

/** A button that shows a player's name above something about them. */
const playerButton = (name, text, edit, className = "") =>
  button([element("small", name), element("b", text)], edit, { className });

const labelled = (text, control) => element("label", [element("span", text), control]);

const row = (title, buttons, properties) =>
  element(
    "fieldset",
    [element("legend", title), element("div", buttons, { className: "row" })],
    properties,
  );

function menu(name, values, chosen, edit, label = String) {
  const options = values.map((value) => new Option(label(value), value, false, value === chosen));
  const onchange = ({ target: { selectedIndex } }) => change(() => edit(values[selectedIndex]));
  return element("select", options, { name, onchange, disabled: values.length < 2 });
}

/** Replace an element's children, and keep the keyboard's focus in its place among them. */
function refill(id, children) {
  const controls = () => [...$(id).querySelectorAll("button, select, input")];
  const focused = controls().indexOf(document.activeElement);
  $(id).replaceChildren(...children.filter(Boolean));
  controls()[focused]?.focus({ preventScroll: true });
}

/** Show a line of text, or hide its element if there is none. */
function say(id, text) {
  $(id).textContent = text || "";
  $(id).hidden = !text;
}
