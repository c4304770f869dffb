// Small parts. Text only ever goes in as text, since names come from users' files.

const $ = (id) => document.getElementById(id);

function element(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function button(text, onclick, className = "") {
  return Object.assign(element("button", text, className), { onclick });
}

/** A button that shows a player's name above something about them. */
function playerButton(name, text, onclick, className = "") {
  const own = button("", onclick, className);
  own.append(element("small", name), element("b", text));
  return own;
}

/** Replace an element's children, and keep the keyboard's focus in its place among them. */
function refill(parent, children) {
  const focused = [...parent.children].indexOf(document.activeElement);
  parent.replaceChildren(...children);
  parent.children[focused]?.focus({ preventScroll: true });
}

function fillMenu(select, values, chosen, label = String) {
  select.replaceChildren(...values.map((value) => new Option(label(value), value)));
  select.value = chosen;
  select.disabled = values.length < 2;
}

/** Show a line of text, or hide its element if there is none. */
function say(id, text) {
  $(id).textContent = text || "";
  $(id).hidden = !text;
}
