// What the page says.

const DOLLARS = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD" });
const ORDINALS = new Intl.PluralRules("en-US", { type: "ordinal" });
const MOST_DOLLARS = 1e9;
const MOST_RUNS = 3; // of hands or pots in one sentence

const dollars = (amount) => DOLLARS.format(Math.abs(amount) < 0.005 ? 0 : amount);
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const listed = (items) => new Intl.ListFormat("en-GB").format(items);
const ordinal = (n) => n + ({ one: "st", two: "nd", few: "rd" }[ORDINALS.select(n)] ?? "th");

/** Dollars from "5.40", "$1,000" or "5,40"; NaN from anything else. */
function typedDollars(text) {
  const bare = text.replace(/[\s$]/g, "");
  const thousands = /^[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(bare);
  const number = thousands ? bare.replaceAll(",", "") : bare.replace(/,(?=\d{0,2}$)/, ".");
  const amount = /^\d*\.?\d*$/.test(number) ? parseFloat(number) : NaN;
  return amount >= 0.01 && amount <= MOST_DOLLARS ? amount : NaN;
}

const potText = (pot) => (Number(pot.toFixed(2)) === pot ? pot.toFixed(2) : String(pot));

function positionText(game, position, players) {
  const turn = position === players - 1 ? "(dealer)" : hasLives(game) ? "to act" : "to declare";
  return `${ordinal(position + 1)} ${turn}`;
}

/** A seat's name on a button. */
function playerText(game, view, seat) {
  const fromUser = (seat - view.seat + view.seats) % view.seats;
  if (!fromUser) return "You";
  if (game.players.length) return game.players[fromUser - 1];
  if (!game.inTurn) return `${ordinal(fromUser)} on left`;
  const left = seatsLeft(game, view);
  if (!left.includes(seat)) return "Gone";
  return seat === left.at(-1) ? "Dealer" : ordinal(left.indexOf(seat) + 1);
}

function countText(game, count) {
  if (hasLives(game)) return count ? `${count} ${count === 1 ? "life" : "lives"}` : "no lives";
  return `${count} ${count === 1 ? "leg" : "legs"}`;
}

const actionText = (actions) =>
  takenActions(actions)
    .map(({ name }) => name)
    .join(" or ");

function valuesText(actions) {
  const [best, ...others] = [...actions].sort((a, b) => b.value - a.value);
  const worth = `${capital(best.name)} is worth ${dollars(best.value)}`;
  if (!others.length) return `${worth}, and there is no other choice.`;
  return `${listed([worth, ...others.map(({ name, value }) => `${name} ${dollars(value)}`)])}.`;
}

function mixText(actions) {
  const [first, ...others] = takenActions(actions).map(
    ({ name, percent }) => `${name} ${percent}%`,
  );
  return `A toss-up: ${[`${first} of the time`, ...others].join(", ")}.`;
}

/** Runs of neighbouring items that have the same `kind`. */
function runsOf(items, kind) {
  const runs = [];
  for (const item of items) {
    if (runs.length && kind(runs.at(-1)[0]) === kind(item)) runs.at(-1).push(item);
    else runs.push([item]);
  }
  return runs;
}

/** Such as "In with K7 or better." `plays` has the hands that can be held, weakest first. */
function ruleText(game, plays) {
  const runs = runsOf(plays, ({ usual }) => usual);
  if (runs.length === 1) return `${capital(game.actions[plays[0].usual])} with every hand.`;
  const sentences = game.actions.slice(1).map((name, at) => {
    const own = runs.filter(([{ usual }]) => usual === at + 1).reverse();
    return own.length ? `${capital(name)} with ${runsText(game, own, plays.at(-1))}.` : "";
  });
  return sentences.filter(Boolean).join(" ");
}

const handWords = (game, hand) => game.words?.[hand] ?? handText(game, game.hands[hand]);

function runsText(game, runs, strongest) {
  const name = ({ hand }) => handWords(game, hand);
  const span = (run) => {
    if (run.length === 1) return name(run[0]);
    return `${name(run[0])} ${run.at(-1) === strongest ? "or better" : `to ${name(run.at(-1))}`}`;
  };
  if (runs.length <= MOST_RUNS) return runs.map(span).join("; ");
  const longest = bestBy(runs, (run) => run.length);
  return `${span(longest)}, and ${runs.flat().length - longest.length} other hands`;
}

/** A hand's play by pot, from the states on either side of every break point. */
function turnsText(game, ladder, spot, hand, pot) {
  const playAt = (state) => {
    const actions = storedActions(game, state, spot.at, hand);
    return isMixed(actions) ? "a toss-up" : actionText(actions);
  };
  const runs = runsOf(ladder, playAt);
  const top = dollars(ladder.at(-1).pot);
  if (runs.length === 1) return `${playAt(ladder[0])} at every pot up to ${top}`;
  const told = runs.map(([first]) => `${playAt(first)} from ${dollars(first.pot)}`);
  told[0] = `${playAt(ladder[0])} up to ${dollars(runs[0].at(-1).pot)}`;
  const here = runs.findLastIndex(([first]) => first.pot <= pot);
  const from = Math.max(Math.min(here - 1, runs.length - MOST_RUNS), 0);
  return told.slice(from, from + MOST_RUNS).join(", ");
}
