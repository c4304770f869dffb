// Which of a state's spots the user is in.

/** The user's spots. Among players who are left, seats are counted afresh. */
function ownSpots(game, state, place, wanted) {
  const placeOf = (spot) => (hasLives(game) ? spot.before.length : spot.seat);
  const spots = [...state.spots.values()];
  if (state.sameAs) return spotsAround(spots, state.sameAs, place, wanted);
  const own = spots.filter((spot) => spot.seat === null || placeOf(spot) === place);
  return game.family === "rounds" && game.inTurn ? everyRoundsSpot(game, spots, place) : own;
}

/** A large table lists one of each set of histories that play alike. These are the real history and those a tap away. */
function spotsAround(spots, sameAs, place, wanted) {
  const known = new Set(spots.map(({ before }) => before.join()));
  const words = distinct(spots.flatMap(({ before }) => before));
  const after = (key, word) =>
    sameAs[key ? `${key},${word}` : word] ?? (key ? `${key},${word}` : word);
  const walk = (wish) => {
    let [before, key] = [[], ""];
    for (let step = 0; step < place; step++) {
      const word = [wish[step], "keep", ...words].find((own) => own && known.has(after(key, own)));
      [before, key] = [[...before, word], after(key, word)];
    }
    return { before, key };
  };
  const real = walk(wanted);
  const taps = real.before.flatMap((_, step) => words.map((word) => real.before.with(step, word)));
  const histories = new Map([real, ...taps.map(walk)].map((own) => [own.before.join(), own]));
  const own = spots.filter(({ before }) => before.length === place);
  return [...histories.values()].flatMap(({ before, key }) =>
    own
      .filter((listed) => listed.before.join() === key)
      .map((listed) => ({ ...listed, before, listed })),
  );
}

/** A game of rounds lists only its common spots, but a player may be in any. */
function everyRoundsSpot(game, spots, seat) {
  return distinct(spots.map(({ situation }) => situation)).flatMap((situation) => {
    const open = game.actions.filter((name) => !situation.includes(`${name} taken`));
    let runs = [[]];
    while (runs[0].length < seat) runs = runs.flatMap((run) => open.map((name) => [...run, name]));
    return runs.map((before) => ({ seat, before, situation }));
  });
}

const isSecondChance = (before, seats) => before.length >= seats;

/** The spot most like the one wanted. `kept` is the step of `before` that was just chosen. */
function nearestSpot(spots, wanted, seats, kept = null) {
  const likeness = (spot) => {
    const again = isSecondChance(spot.before, seats) === isSecondChance(wanted.before, seats);
    const alike = spot.before.map((word, step) =>
      word === wanted.before[step] ? (step === kept ? 100 : 2) : 0,
    );
    const situation = spot.situation === wanted.situation;
    // An action that nobody has set yet is taken to be the quiet one.
    const quiet = spot.before.filter((word) => word === "out" || word === "keep").length;
    return 1000 * again + alike.reduce((a, b) => a + b, 0) + situation + quiet / 100;
  };
  return bestBy(spots, likeness);
}

/** Each action before the spot: its step, the seat that took it, and the others it might be. */
function earlierActions(spots, spot, seats) {
  const peers = spots.filter(({ before }) => before.length === spot.before.length);
  return spot.before.map((word, step) => ({
    word,
    step,
    place: step % seats,
    again: step >= seats,
    options: distinct(peers.map(({ before }) => before[step])),
  }));
}

const situationsOf = (spots, spot) =>
  spots.filter(({ before }) => before.join() === spot.before.join()).map((s) => s.situation);
