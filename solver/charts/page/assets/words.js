// What the page says.

const DOLLARS = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD" });
const ORDINALS = new Intl.PluralRules("en-US", { type: "ordinal" });
const MOST_DOLLARS = 1e9;
const CLOSE = 0.08; // of the pot: rough values this near may be in the wrong order
const MOST_NAMED = 3; // exceptions, or turns of play, in one sentence

const dollars = (amount) => DOLLARS.format(Math.abs(amount) < 0.005 ? 0 : amount);
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const listed = (items, type) => new Intl.ListFormat("en-GB", { type }).format(items);
const ordinal = (n) => n + ({ one: "st", two: "nd", few: "rd" }[ORDINALS.select(n)] ?? "th");
const counted = (count, thing) => `${count} ${thing}${count === 1 ? "" : "s"}`;

/** Dollars from "5.40", "$1,000" or "5,40"; NaN from anything else. */
function typedDollars(text) {
  const bare = text.replace(/[\s$]/g, "");
  const thousands = /^[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(bare);
  const number = thousands ? bare.replaceAll(",", "") : bare.replace(/,(?=\d{0,2}$)/, ".");
  const amount = /^\d*\.?\d*$/.test(number) ? parseFloat(number) : NaN;
  return amount >= 0.01 && amount <= MOST_DOLLARS ? amount : NaN;
}

/** An amount as it is typed: to the cent, unless it is finer. */
const amountText = (amount) => amount.toFixed(6).replace(/0{1,4}$/, "");

const actionText = (actions) =>
  listed(
    takenActions(actions).map(({ name }) => name),
    "disjunction",
  );

function valuesText(actions) {
  const [best, ...others] = [...actions].sort((a, b) => b.value - a.value);
  const worth = `${capital(best.name)} is worth ${dollars(best.value)}`;
  if (!others.length) return `${worth}, and there is no other choice.`;
  return `${listed([worth, ...others.map(({ name, value }) => `${name} ${dollars(value)}`)])}.`;
}

function roughText(actions) {
  const [best, next] = actions.map(({ value }) => value).sort((a, b) => b - a);
  const close = isMixed(actions) || best - next < CLOSE * now.pot;
  return `${close ? "A close call. " : ""}The page has no sure values here.`;
}

/** The most usual action gets what rounding the others leaves, so that they add up. */
function mixText(actions) {
  const [first, ...others] = takenActions(actions);
  const rest = others.map(({ name, percent }) => [name, Math.max(Math.round(percent), 1)]);
  const left = rest.reduce((share, [, percent]) => share - percent, 100);
  const told = rest.map(([name, percent]) => `${name} ${percent}%`);
  return `A toss-up: ${first.name} ${left}% of the time, ${told.join(", ")}.`;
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

/** The rung from which a ladder's hands best fit those that `take` an action, if any does. */
function bestRung({ names, rungs }, plays, takes, missCounts) {
  const merits = Array(names.length + 1).fill(0);
  for (const play of plays) merits[rungs[play.hand]] += takes(play) ? 1 : -missCounts;
  for (let rung = names.length - 1; rung >= 0; rung--) merits[rung] += merits[rung + 1];
  const best = merits.lastIndexOf(Math.max(...merits));
  return best < names.length ? best : undefined;
}

const nameOfRung = (hands, name) =>
  hands.names.includes(name) ? handText(hands, hands.names.indexOf(name)) : name;

/** Such as "In with K-7 or better." `plays` has the hands that can be held, weakest first. */
function ruleText(hands, plays) {
  const usual = distinct(plays.map((play) => play.usual));
  if (usual.length === 1) return `${capital(usual[0])} with every hand.`;
  const { action, ladders } = hands;
  const takes = (play) => play.usual === action;
  const [ranges, holes] = [[], []];
  let rest = plays;
  for (const ladder of ladders) {
    // With two ways to win, one's threshold must not run down to the other's good hands.
    const least = bestRung(ladder, rest, takes, ladders.length ** 3);
    if (least === undefined) continue;
    const height = ({ hand }) => ladder.rungs[hand] - least;
    // A rung may hold many hands, and then play can turn within it.
    const near = rest.filter((play) => height(play) === (takes(play) ? -1 : 0));
    const about = ladder.names.length < plays.length / 2 && near.length > 0;
    if (about) rest = rest.filter((play) => !near.includes(play));
    holes.push(...rest.filter((play) => height(play) >= 0 && !takes(play)));
    rest = rest.filter((play) => height(play) < 0);
    const way = ladders.length > 1 ? ` for ${ladder.way}` : "";
    ranges.push(
      `${about ? "about " : ""}${nameOfRung(hands, ladder.names[least])} or better${way}`,
    );
  }
  const named = (some, many) =>
    some.length > MOST_NAMED
      ? many
      : listed(some.map(({ hand }) => handText(hands, hand)).reverse());
  const others = rest.filter(takes);
  const parts = [
    ranges.join(", or ") + (holes.length ? `, but not ${named(holes, "all of them")}` : ""),
    others.length && named(others, ranges.length ? "some weaker hands" : "only some hands"),
  ];
  return `${capital(action)} with ${parts.filter(Boolean).join("; also ")}.`;
}

/** A hand's play by pot, from the states on either side of every break point. */
function turnsText(ladder, spot, hand) {
  const playAt = (state) => {
    const actions = actionsOf([{ state, share: 1, unit: 1 }], spot, hand);
    return isMixed(actions) ? "a toss-up" : actionText(actions);
  };
  const potOf = (state) => dollars(state.pot * now.scale);
  const runs = runsOf(ladder, playAt);
  if (runs.length === 1) return `${playAt(ladder[0])} at every pot up to ${potOf(ladder.at(-1))}`;
  const told = runs.map(([first]) => `${playAt(first)} from ${potOf(first)}`);
  told[0] = `${playAt(ladder[0])} up to ${potOf(runs[0].at(-1))}`;
  const here = runs.findLastIndex(([first]) => first.pot * now.scale <= now.pot);
  const from = Math.max(Math.min(here - 1, runs.length - MOST_NAMED), 0);
  return told.slice(from, from + MOST_NAMED).join(", ");
}
