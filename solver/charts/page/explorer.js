const $ = (id) => document.getElementById(id);
const data = await unpack($("data").textContent);
const state = { ...data.start, spot: { seat: 0, before: [], situation: "" }, tapped: null };
const tiles = new Map(); // hand -> its button
const [FREQUENCY, VALUE] = [0, 1];
const DOLLARS = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD" });

async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

// Words.

const dollars = (amount) => DOLLARS.format(Math.abs(amount) < 0.005 ? 0 : amount);
const percent = (share) => `${Math.min(Math.max(Math.round(100 * share), 1), 99)}%`;
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const sign = (gain) => (Math.abs(gain) < 0.0005 ? "" : gain < 0 ? "-" : "+");
const signed = (gain) =>
  isNaN(gain) ? "" : sign(gain) + Math.abs(gain).toFixed(Math.abs(gain) < 100 ? 2 : 0);
const distinct = (items) => [...new Set(items)];

function playText(actions) {
  const taken = actions.filter((action) => action.often > 0).sort((a, b) => b.often - a.often);
  if (taken.length === 1) return taken[0].name;
  return taken.map((action) => `${action.name} ${percent(action.often)}`).join(", ");
}

function typedCents(text) {
  const amount = /^\$?\s*((?:[1-9]\d{0,2}(?:,\d{3})+|\d*)(?:\.\d{0,2})?)0*$/.exec(text.trim());
  return amount ? Math.round(100 * parseFloat(amount[1].replaceAll(",", ""))) : NaN;
}

// Figures.

const table = () => data.tables.find((t) => t.seats === state.seats && t.weenie === state.weenie);
const topCents = () => table().pieces.at(-1).last;
const piece = () => table().pieces.find((p) => p.first <= state.cents && state.cents <= p.last);

/** A knot's figures, flat in the order [spot, frequency or value, action, hand]. */
function figures(knot) {
  let total = 0;
  return (knot.figures ??= knot.steps.map((s) => (s === null ? NaN : (total += s) * data.unit)));
}

/** The figure that `read` takes from each knot, carried to the chosen pot. */
function atPot({ knots }, read, isMoney) {
  if (table().pots === "scaled") {
    return read(knots[0]) * (isMoney ? state.cents / knots[0].cents : 1);
  }
  const weight = (knot) =>
    knots
      .filter((other) => other !== knot)
      .reduce((w, other) => (w * (state.cents - other.cents)) / (knot.cents - other.cents), 1);
  return knots.reduce((sum, knot) => sum + weight(knot) * read(knot), 0);
}

function actionsOf(here, spot, hand) {
  return data.actions.map((name, action) => {
    const row = (kind) => (2 * spot + kind) * data.actions.length + action;
    const figure = (kind) =>
      atPot(here, (knot) => figures(knot)[row(kind) * data.hands.length + hand], kind === VALUE);
    return { name, often: figure(FREQUENCY), value: figure(VALUE) };
  });
}

function gainOf([fold, ...others]) {
  const values = others.map((action) => action.value).filter((value) => !isNaN(value));
  return values.length ? Math.max(...values) - fold.value : NaN;
}

// Controls.

function element(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function fill(select, values, chosen, label = String) {
  select.replaceChildren(...values.map((value) => new Option(label(value), value)));
  select.value = chosen;
  select.disabled = values.length < 2;
}

// The slider is quadratic, to give the small pots, where play changes fastest, more of its length.
const slidCents = () => Math.max(1, Math.round(topCents() * ($("slider").value / 1000) ** 2));

function showPotControls() {
  const listed = table().pots === "listed";
  $("pot-field").hidden = $("slider").hidden = listed;
  $("pots-field").hidden = !listed;
  if (listed) {
    const pots = table().pieces.map((p) => p.first);
    if (!pots.includes(state.cents)) state.cents = pots[0];
    fill($("pots"), pots, state.cents, (cents) => dollars(cents / 100));
  } else if (piece() && slidCents() !== state.cents) {
    $("slider").value = 1000 * Math.sqrt(state.cents / topCents());
  }
}

/** Narrow the spots by seat, by each earlier action and by situation, with a menu for each. */
function chooseSpot(spots) {
  const wanted = state.spot;
  const fields = [];
  let left = spots;
  const narrow = (title, read, value, label = String) => {
    const values = distinct(left.map(read));
    const chosen = values.includes(value) ? value : values[0];
    left = left.filter((spot) => read(spot) === chosen);
    const told = chosen !== null && values.some((one) => one !== "");
    if (told) fields.push({ title, values, chosen, label });
  };
  const seatName = (seat) => (seat === state.seats - 1 ? `${seat} (dealer)` : seat);
  narrow("Your seat", (spot) => spot.seat, wanted.seat, seatName);
  for (let seat = 0; left.some((spot) => spot.before.length > seat); seat++) {
    narrow(`Seat ${seat}`, (spot) => spot.before[seat] ?? "", wanted.before[seat]);
  }
  narrow("Situation", (spot) => spot.situation, wanted.situation, (text) => text || "none");
  showSpotFields(fields);
  return spots.indexOf(left[0]);
}

function showSpotFields(fields) {
  const focused = document.activeElement.name;
  const labels = fields.map(({ title, values, chosen, label }) => {
    const field = element("label", title, title === "Situation" ? "wide" : "");
    const select = field.appendChild(element("select"));
    select.name = title;
    fill(select, values, chosen, label);
    return field;
  });
  $("spot-fields").replaceChildren(...labels);
  if (focused) $("controls").elements[focused]?.focus();
}

function readSpotFields() {
  const read = (name) => $("controls").elements[name]?.value;
  const before = Array.from({ length: state.seats }, (_, seat) => read(`Seat ${seat}`));
  state.spot = { seat: Number(read("Your seat")), before, situation: read("Situation") };
}

// The page.

function buildGrid() {
  const rows = data.grid ?? [[...data.hands.keys()].reverse()];
  const columns = Math.max(...rows.map((row) => row.length));
  $("grid").style.setProperty("--columns", columns);
  $("grid").classList.toggle("list", !data.grid);
  for (const hand of rows.flatMap((row) => Array.from({ length: columns }, (_, at) => row[at]))) {
    const tile = $("grid").appendChild(element(hand == null ? "span" : "button"));
    if (hand == null) continue;
    tile.dataset.hand = data.hands[hand];
    tile.append(element("b", data.labels[hand]), element("small"));
    tile.onclick = () => update({ tapped: hand });
    tiles.set(hand, tile);
  }
  const [fold, ...others] = data.actions;
  $("key").append(
    ...others.map((name, place) => element("span", name, place ? "other" : "in")),
    element("span", "mixes", "mixes"),
    element("span", fold, "out"),
    " Tap a hand for its values.",
  );
}

function showTile(tile, hand, actions) {
  const taken = actions.filter((action) => action.often > 0);
  const gain = gainOf(actions);
  tile.hidden = isNaN(actions[0].value) && !data.grid;
  tile.className = taken.length > 1 ? "mixes" : ["out", "in", "other"][actions.indexOf(taken[0])];
  tile.style.setProperty("--often", `${100 * (1 - actions[0].often)}%`);
  const usual = data.grid ? "" : `${playText(actions).split(",")[0]}, `;
  tile.lastChild.textContent = usual + signed(gain);
  tile.setAttribute("aria-label", `${data.hands[hand]}: ${playText(actions)}`);
  tile.setAttribute("aria-pressed", hand === state.hand);
}

function showHand(actions) {
  const possible = actions.filter((action) => !isNaN(action.value)).reverse();
  const terms = possible.map(({ name, value }) => [capital(name), value]);
  if (possible.length === 2 && actions.length === 2) {
    terms.push([`${terms[0][0]} gains`, gainOf(actions)]);
  }
  $("verdict").textContent = `${data.hands[state.hand]}: ${playText(actions)}`;
  $("values").replaceChildren(
    ...terms.map(([name, value]) => {
      const term = element("div");
      term.append(element("dt", name), element("dd", dollars(value)));
      return term;
    }),
  );
  const same = table().pots === "scaled" ? "the same at any pot" : "";
  const turns = table().turns?.[state.hand] ?? same;
  $("turns").textContent = turns && `${capital(turns)}.`;
}

function showSpot(here, index) {
  const spot = here.spots[index];
  const actions = data.hands.map((_, hand) => actionsOf(here, index, hand));
  const held = (hand) => hand !== null && !isNaN(actions[hand][0].value);
  const hands = [...data.hands.keys()].filter(held);
  const weakestIn = hands.find((hand) => actions[hand][0].often < 0.999) ?? hands[0];
  state.hand = held(state.tapped) ? state.tapped : weakestIn;
  const share = spot.reach < 0.001 ? "under 0.1" : (100 * spot.reach).toFixed(1);
  const reach = spot.reach === null ? data.unreached : `Good play gets here ${share}% of the time.`;
  $("play").textContent = capital(spot.play);
  $("play").classList.toggle("long", spot.play.length > 60);
  $("reach").textContent = spot.name && `${spot.name}. ${spot.reach === 1 ? "" : reach}`;
  $("reach").classList.toggle("never", spot.reach === null);
  tiles.forEach((tile, hand) => showTile(tile, hand, actions[hand]));
  showHand(actions[state.hand]);
}

function showSeats(here) {
  const worth = here.knots[0].seats.map((_, s) => dollars(atPot(here, (k) => k.seats[s], true)));
  $("worth").textContent =
    distinct(worth).length === 1
      ? `Each seat is worth ${worth[0]}.`
      : `Worth of each seat, from seat 0 to the dealer: ${worth.join(", ")}.`;
  $("notes").textContent = here.notes.join(" ");
}

function update(changes = {}) {
  Object.assign(state, changes);
  showPotControls();
  const here = piece();
  $("rules").textContent = table().rules;
  $("accuracy").textContent = table().accuracy;
  $("message").hidden = Boolean(here);
  for (const id of ["result", "detail", "worth"]) $(id).hidden = !here;
  if (here) {
    showSpot(here, chooseSpot(here.spots));
    showSeats(here);
  } else {
    $("message").textContent =
      state.cents > 0
        ? `${dollars(state.cents / 100)} is past this page's range, which ends at ` +
          `${dollars(topCents() / 100)}. Make a page that goes further with guts chart --up-to.`
        : "Type a pot of at least a cent, like 5.40.";
  }
}

function start() {
  fill($("seats"), distinct(data.tables.map((t) => t.seats)), state.seats);
  const weenies = distinct(data.tables.map((t) => t.weenie));
  fill($("weenie"), weenies, state.weenie, (on) => (on ? "on" : "off"));
  $("weenie-field").hidden = state.weenie === null;
  $("pot").value = (state.cents / 100).toFixed(2);
  $("controls").onsubmit = (event) => event.preventDefault();
  $("seats").onchange = () => update({ seats: Number($("seats").value) });
  $("weenie").onchange = () => update({ weenie: $("weenie").value === "true" });
  $("pots").onchange = () => update({ cents: Number($("pots").value) });
  $("pot").oninput = () => update({ cents: typedCents($("pot").value) });
  $("slider").oninput = () => {
    $("pot").value = (slidCents() / 100).toFixed(2);
    update({ cents: slidCents() });
  };
  $("spot-fields").onchange = () => {
    readSpotFields();
    update();
  };
  buildGrid();
  update();
}

start();
