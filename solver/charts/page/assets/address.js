// The view is kept in the page's address, in the terms of the command's flags.

function addressOf(view) {
  const said = Object.entries(view).filter(([, value]) => String(value ?? "") !== "");
  return `#${new URLSearchParams(said)}`.replaceAll("%2C", ",");
}

const addressed = () => new URLSearchParams(location.hash.slice(1));

/** The view that the address names. Anything missing or impossible is as the game opens. */
function viewFromAddress(number, game) {
  const said = addressed();
  const opening = { game: number, ...game.opening, hand: "" };
  if (!said.has("seats")) return opening;
  const list = (name) => said.get(name)?.split(",") ?? [];
  const seats = Number(said.get("seats"));
  const weenie = said.has("weenie") ? said.get("weenie") === "true" : opening.weenie;
  if (tableNumber(game, { seats, weenie }) < 0) return opening;
  const [seat, score] = [Number(said.get("seat")), list("score").map(Number)];
  const counts = [0, ...(game.race?.steps ?? [])];
  const scored = game.race && score.length === seats && score.every((n) => counts.includes(n));
  return {
    ...opening,
    seats,
    weenie,
    pot: typedDollars(said.get("pot") ?? "") || opening.pot,
    score: scored ? score : freshScore(game, seats),
    seat: seatNumbers(seats).includes(seat) ? seat : 0,
    before: list("before"),
    situation: said.get("situation") ?? "",
    hand: said.get("hand") ?? "",
  };
}

const tableNumber = (game, { seats, weenie }) =>
  game.tables.findIndex((table) => table.seats === seats && table.weenie === weenie);

/** With `anew`, Back returns to the view before. */
function remember(view, anew) {
  const address = addressOf(view);
  if (address === location.hash) return;
  try {
    history[anew ? "pushState" : "replaceState"](null, "", address);
  } catch {
    // Safari refuses more than a hundred changes in quick succession, as from the slider.
    clearTimeout(remember.retry);
    remember.retry = setTimeout(() => remember(now.view, false), 1000);
  }
}
