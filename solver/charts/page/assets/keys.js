// Naming a hand: by tapping its ranks, or from menus where hands are named in words.

const RANKS = [..."23456789TJQKA", "Joker"];
const SUITS = { s: "♠", h: "♥", d: "♦", c: "♣" };
const UNLISTED = "Something else";
const HAND_TYPES = /straight flush|two pair|pair|three|four|five|full|straight|flush/;

const ranksIn = (text) => text.match(/Joker|[2-9TJQKA]/g) ?? [];
const suffixOf = (name) => name.replace(/Joker|[2-9TJQKA]/g, "");
const rankText = (rank) => (rank === "T" ? "10" : rank);

/** Each hand's ranks, or null where the hands' names are not cards. */
function handRanks(game) {
  if (game.family === "rounds" || game.hands.some((name) => !/^[cdhso]?$/.test(suffixOf(name)))) {
    return null;
  }
  const ranks = game.hands.map(ranksIn);
  return ranks.every((own) => own.length === ranks[0].length) ? ranks : null;
}

/** What is left of `ranks` without `tapped`, or null if it lacks any of them. */
function without(ranks, tapped) {
  const left = [...ranks];
  for (const rank of tapped) {
    if (!left.includes(rank)) return null;
    left.splice(left.indexOf(rank), 1);
  }
  return left;
}

/** The hands that have all the ranks in `text`. */
function handsWith(game, text) {
  const tapped = ranksIn(text);
  return [...game.hands.keys()].filter((hand) => without(game.ranks[hand], tapped));
}

const isComplete = (game, text) => ranksIn(text).length >= game.ranks[0].length;

/** The hand that the taps name, if they do yet. Cards are taken to be of mixed suits. */
function tappedHand(game, text) {
  if (game.hands.includes(text)) return game.hands.indexOf(text);
  if (!game.ranks || !isComplete(game, text)) return undefined;
  const fitting = handsWith(game, text);
  if (fitting.length === 1) return fitting[0];
  return fitting.find((hand) => ["", "o"].includes(suffixOf(game.hands[hand])));
}

function handText(game, text) {
  if (!game.ranks) return text;
  const cards = ranksIn(text).map(rankText);
  const blanks = Array(Math.max(game.ranks[0].length - cards.length, 0)).fill("_");
  const suffix = suffixOf(text);
  const suit = cards.length === 1 ? (SUITS[suffix] ?? "") : suffix === "s" ? " suited" : "";
  return [...cards, ...blanks].join("-") + suit;
}

function showRankKeys(game, text, choose) {
  // A tap after a whole hand starts the next.
  const start = isComplete(game, text) ? "" : ranksIn(text).join("");
  const tapped = ranksIn(start);
  const possible = new Set(game.ranks.flatMap((ranks) => without(ranks, tapped) ?? []));
  const keys = game.deck.map((rank) => {
    const key = button(rankText(rank), () => choose(start + rank), rank === "Joker" ? "wide" : "");
    key.dataset.rank = rank;
    key.disabled = !possible.has(rank);
    return key;
  });
  const undo = button("⌫", () => choose(ranksIn(text).slice(0, -1).join("")));
  undo.ariaLabel = "Take back a card";
  refill($("keys"), [...keys, undo]);
  showSuitKeys(game, text, choose);
}

function showSuitKeys(game, text, choose) {
  const fitting = isComplete(game, text) ? handsWith(game, text) : [];
  const labels = game.ranks[0].length === 1 ? SUITS : { o: "Mixed suits", s: "All one suit" };
  const chosen = tappedHand(game, text);
  const keys = Object.entries(labels)
    .filter(([suffix]) => game.suffixes.includes(suffix))
    .map(([suffix, label]) => {
      const hand = fitting.find((own) => (suffixOf(game.hands[own]) || "o") === suffix);
      const key = button(label, () => choose(game.hands[hand]));
      key.dataset.suit = suffix;
      key.disabled = hand === undefined;
      key.ariaPressed = !key.disabled && hand === chosen;
      return key;
    });
  refill($("suits"), keys);
}

function handType(name) {
  const type = HAND_TYPES.exec(name.replace(/^\w+-high/, ""))?.[0];
  const said = { three: "trips", four: "quads", five: "five of a kind", full: "full house" };
  if (name.endsWith("low")) return type ? "paired low" : `${name.split("-")[0]} low`;
  return said[type] ?? type ?? (name.endsWith("high") ? `${name.split("-")[0]} high` : "any");
}

/** A menu of the hands that can be held here, strongest first, under their types. */
function showHandMenu(game, plays, text, choose) {
  const menu = Object.assign(element("select"), { id: "hand-menu", ariaLabel: "Your hand" });
  const names = plays.map(({ hand }) => game.hands[hand]).reverse();
  menu.append(new Option("Pick your best hand", ""));
  for (const run of runsOf(names, handType)) {
    const group = Object.assign(element("optgroup"), { label: capital(handType(run[0])) });
    group.append(...run.map((name) => new Option(name)));
    menu.append(group);
  }
  if (names.length) menu.append(new Option(UNLISTED));
  menu.value = [...names, UNLISTED].includes(text) ? text : "";
  menu.onchange = () => choose(menu.value);
  refill($("keys"), [menu]);
  refill($("suits"), []);
}
