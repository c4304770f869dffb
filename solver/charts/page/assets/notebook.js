// The notebook, in the form that `guts read` takes. Hands under other rules go in another book.

function logHand() {
  const { game, table, walked, pot } = now;
  if (!game.keepsNotebook || !table) return;
  const cells = now.order.map((person) => {
    const words = walked.turns.filter((turn) => turn.person === person).map(({ word }) => word);
    const cards = game.hands.names[handIn(slotOf(person.id, game.hands))];
    return [person.id, [distinct(words).join(" then "), cards].filter(Boolean).join(" ")];
  });
  const dealer = game.inTurn ? now.order.at(-1).id : undefined;
  const { keys } = game.hands;
  const [first] = slotOf(YOU, game.hands).taps;
  const turned = game.hands.turned ? (keys[first - keys.length] ?? "") : undefined;
  const book = `${game.name}: ${rulesText()}`;
  night.notebook.push({ book, pot, dealer, turned, cells: Object.fromEntries(cells) });
}

/** By id, a heading for each person that the reader cannot take for another column's. */
function headings() {
  const taken = new RegExp(`^(?:${document.body.dataset.reserved})$`, "i");
  const names = new Map([[YOU, "me"]]);
  night.people.slice(1).forEach(({ id, name }, place) => {
    const isFree = (text) =>
      !taken.test(text) &&
      ![...names.values()].some((other) => other.toLowerCase() === text.toLowerCase());
    let heading = name || `Left ${place + 1}`;
    while (!isFree(heading)) heading = `Player ${heading}`;
    names.set(id, heading);
  });
  return names;
}

/** A spreadsheet runs text that starts like a formula, unless an apostrophe comes first. */
function csvCell(text) {
  const inert = /^[=+\-@]/.test(text) ? `'${text}` : text;
  return /[",;|]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

function notebookText(hands) {
  const names = headings();
  const ids = [...names.keys()].filter((id) => hands.some(({ cells }) => id in cells));
  const columns = [
    ["pot", ({ pot }) => amountText(pot)],
    ["dealer", ({ dealer }) => names.get(dealer)],
    ["turned", ({ turned }) => turned],
    ...ids.map((id) => [names.get(id), ({ cells }) => cells[id] ?? "away"]),
  ].filter(([, cell]) => cell(hands[0]) !== undefined);
  const rows = hands.map((hand) => columns.map(([, cell]) => cell(hand)));
  const lines = [columns.map(([heading]) => heading), ...rows];
  return lines.map((cells) => `${cells.map(csvCell).join()}\r\n`).join("");
}

function showNotebook() {
  const books = distinct(night.notebook.map(({ book }) => book));
  const links = books.map((book) => {
    const hands = night.notebook.filter((hand) => hand.book === book);
    const download = `${book
      .split(":")[0]
      .toLowerCase()
      .replace(/[^\p{L}\d]+/gu, "-")}.csv`;
    const onclick = () => {
      // The mark of byte order tells Excel that names are in UTF-8.
      const file = new Blob(["\ufeff", notebookText(hands)], { type: "text/csv" });
      element("a", [], { href: URL.createObjectURL(file), download }).click();
    };
    return element("button", `Save ${counted(hands.length, "hand")} of ${book}`, { onclick });
  });
  $("notebook").hidden = !books.length && !now.game.keepsNotebook;
  $("logged").textContent = counted(night.notebook.length, "hand");
  refill("books", [
    ...links,
    books.length > 0 && button("Empty the notebook", () => (night.notebook = [])),
  ]);
}
