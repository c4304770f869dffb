// Who sits where. Seats count from the dealer's left, and a score goes by seat.

const seatNumbers = (count) => Array.from({ length: count }, (_, seat) => seat);
const hasLives = (game) => game.race?.name === "lives";
const freshScore = (game, seats) => (game.race ? Array(seats).fill(game.race.steps[0]) : []);

/** The seats of those who are still in the game. */
const seatsLeft = (game, view) =>
  seatNumbers(view.seats).filter((seat) => !hasLives(game) || view.score[seat] > 0);

/** The view once the deal has moved on by some seats. Each score stays with its player. */
function dealMoved(view, by) {
  const seat = (view.seat - by + view.seats) % view.seats;
  const score = view.score.map((_, at) => view.score[(at + by) % view.seats]);
  return { seat, score, before: [] };
}

const nextDeal = (game, view) => ({
  ...dealMoved(view, game.inTurn ? (seatsLeft(game, view)[0] ?? 0) + 1 : 0),
  situation: "",
  hand: "",
});

/** The view with the deal moved until `position` players act before the user. */
function movedTo(game, view, position) {
  const moves = seatNumbers(view.seats).map((by) => dealMoved(view, by));
  return moves.find(
    (move) => seatsLeft(game, { ...view, ...move }).indexOf(move.seat) === position,
  );
}

/** The view at a table of another size. The dealer is still the dealer. */
function resized(game, view, seats) {
  const dealing = game.inTurn && view.seat === view.seats - 1;
  const seat = dealing ? seats - 1 : Math.min(view.seat, seats - 1);
  return { seats, seat, score: freshScore(game, seats), before: [] };
}

/** A count after a tap: one step nearer the end, and from there back to the start. */
function nextCount(game, count) {
  const steps = hasLives(game) ? [...game.race.steps, 0] : game.race.steps;
  return steps[(steps.indexOf(count) + 1) % steps.length];
}

/** The score's key, as in scores.py, and the user's place in it. */
function scoreKey(game, view) {
  const seats = seatsLeft(game, view);
  if (game.race?.anyOrder) seats.sort((a, b) => view.score[a] - view.score[b]);
  const key = game.race ? seats.map((seat) => view.score[seat]) : [];
  return { key, place: seats.indexOf(view.seat) };
}

/** The ladder of the nearest score that the page holds for this many players, if any. */
function nearestLadder(game, ladders, key, place) {
  const end = game.race?.steps.at(-1);
  const gap = (a, b) => Math.abs(a - b) + 2 * ((a === end) !== (b === end));
  const nearness = ([{ key: other }]) =>
    -key.reduce((sum, count, at) => sum + gap(count, other[at]) * (at === place ? 2 : 1), 0);
  const fitting = [...ladders.values()].filter(([state]) => state.key.length === key.length);
  return bestBy(fitting, nearness);
}
