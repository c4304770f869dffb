// The night: all that the user has told the page. The browser keeps it, and Undo steps back in it.
//
//   people    clockwise from the user: {id, name, away}
//   dealer    a person's id
//   game      the number of the one being played
//   plays     by game: its switches, stakes, pot and score
//   deal      by game: what has been said, answered and tapped since the last shuffle
//   notebook  the hands so far

const STORE = `guts-night-1-${document.body.dataset.mark}`;
const [MOST_UNDOS, KEPT_UNDOS] = [20, 3]; // each holds a copy of the notebook, so few are stored
const YOU = 0;

let night;
let past = []; // earlier nights, as JSON
let typingIn; // a field whose keystrokes are undone as one

function record(edit, field) {
  const before = JSON.stringify(night);
  edit();
  if (JSON.stringify(night) === before) return;
  if (!field || field !== typingIn) past = [...past, before].slice(-MOST_UNDOS);
  typingIn = field;
}

function undo() {
  if (past.length) night = JSON.parse(past.pop());
  typingIn = undefined;
}

/** Whether the night will outlast this tab. Some browsers give a local file no storage. */
function keepNight() {
  const text = JSON.stringify({ night, past: past.slice(-KEPT_UNDOS) });
  try {
    localStorage.setItem(STORE, text);
    window.name = "";
    return true;
  } catch {
    window.name = `${STORE} ${text}`; // a tab's name outlasts a reload
    return false;
  }
}

function recallNight() {
  let text = window.name.startsWith(STORE) && window.name.slice(STORE.length);
  try {
    text ||= localStorage.getItem(STORE);
  } catch {
    // The page says so once it fails to keep the night.
  }
  if (text) ({ night, past } = JSON.parse(text));
  typingIn = undefined;
}

/** The night as the command's flags describe it. */
function openNight(game) {
  const { seats, players } = game.tables[0];
  const { seat, score, before, answers } = game.opening;
  const people = Array.from({ length: seats }, (_, id) => ({ id, name: players[id - 1] ?? "" }));
  const idAt = (other) => (other - seat + seats) % seats;
  night = { people, dealer: idAt(seats - 1), game: 0, plays: {}, deal: {}, notebook: [] };
  const [play, deal] = [playOf(game), dealOf()];
  score.forEach((count, other) => (play.score[idAt(other)] = count));
  const order = seated(game, play);
  before.forEach((word, step) => {
    deal.said[`${order[step % order.length].id}:${Math.floor(step / order.length)}`] = word;
  });
  Object.assign(deal, { answers, asking: Math.floor(before.length / order.length) });
}

/** A pot of null is the antes, whoever sits down. */
function playOf(game) {
  const [{ switches }, { pot }] = [game.tables[0], game.opening];
  return (night.plays[night.game] ??= { switches: { ...switches }, stakes: {}, pot, score: {} });
}

const dealOf = () => (night.deal[night.game] ??= { said: {}, answers: {}, cards: {}, asking: 0 });

const isBegun = ({ said, answers, cards }) =>
  Object.keys({ ...said, ...answers }).length ||
  Object.values(cards).some((own) => own.taps.length);

function nextDeal() {
  if (now.winner) return newGame();
  endDeal();
  Object.assign(now.play, { pot: now.pot, potIs: "old" });
}

function newGame() {
  if (isBegun(now.deal) || now.winner) endDeal(present());
  Object.assign(now.play, { pot: null, potIs: "new", score: {} });
}

/** The deal passes to the left, among those who `goOn`. */
function endDeal(goOn = now.order) {
  if (isBegun(now.deal)) logHand();
  night.dealer = (fromDealersLeft().find((person) => goOn.includes(person)) ?? night.people[0]).id;
  night.deal = {};
}
