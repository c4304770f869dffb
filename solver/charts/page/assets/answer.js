// The answer for the hand, and the small print under it.

function showAnswer({ ladder, states, pot, spot }) {
  const { view, game, table } = now;
  const id = spot && spotId(spot);
  const plays = (spot ? [...game.hands.keys()] : [])
    .map((hand) => ({ hand, actions: actionsOf(game, states, id, pot, hand) }))
    .filter(({ actions }) => actions.length)
    .map((play) => ({ ...play, usual: usualAction(play.actions).action }));
  const hand = tappedHand(game, view.hand);
  const actions = plays.find((play) => play.hand === hand)?.actions;
  if (game.ranks) showRankKeys(game, view.hand, chooseHand);
  else showHandMenu(game, plays, view.hand, chooseHand);
  const held = handText(game, game.hands[hand] ?? view.hand);
  $("answer").className = actions ? playClass(actions) : "";
  $("held").textContent = held;
  $("action").textContent = actions ? capital(actionText(actions)) : "";
  say("values", spot && (actions ? valuesText(actions) : promptText(hand, plays)));
  const mixed = actions && isMixed(actions);
  say("rule", mixed ? mixText(actions) : plays.length && ruleText(game, plays));
  say("tapped", actions && `${held}: ${actionText(actions)}. ${valuesText(actions)}`);
  const turns = actions && table.pots === "exact" && turnsText(game, ladder, spot, hand, view.pot);
  say("turns", turns && `${held} is ${turns}.`);
  if ($("study").open) showStudy(game, plays, hand, chooseHand);
  $("slider").hidden = !ladder || ladder.length < 2;
  if (ladder) showSlider(view.pot, ladder.at(-1).pot);
  $("slider").oninput = () => setPot(slidPot(ladder.at(-1).pot));
}

function promptText(hand, plays) {
  const { game, view } = now;
  if (!plays.length || view.hand === UNLISTED)
    return "That is too rare for this page: see the card below.";
  if (!game.ranks) return "Pick your hand below.";
  if (hand !== undefined) return "You cannot hold that here. Check what came before you.";
  if (isComplete(game, view.hand)) return "Now tap its suit.";
  return game.ranks[0].length === 1 ? "Tap the card that you hold." : "Tap your cards.";
}

function outlookText({ states, pot, place }) {
  const worth = weights(states, pot).reduce(
    (sum, { scale }, end) => sum + scale * states[end].step * states[end].worth[place],
    0,
  );
  const wins = states[0].wins[place];
  const chance = wins === undefined ? "" : `, and wins ${wins}% of the time`;
  return isNaN(worth) ? "" : `Before the deal, your seat is worth ${dollars(worth)}${chance}.`;
}

function showFooter(here) {
  const { table } = now;
  say("worth", here.states && outlookText(here));
  const pots = {
    any: "Every pot plays alike.",
    rough: "Between the pots that were solved, the figures are estimates.",
  };
  say("rules", `${capital(table.rules)}. ${pots[table.pots] ?? ""}`);
  // Dollars in a note are for its own pot and score, bar what a reply earns over a whole game.
  const { pot, score } = table.notesAt;
  const atFirst = pot === now.view.pot && score.join() === now.view.score.join();
  say(
    "notes",
    table.notes
      .filter((note) => atFirst || now.game.players.length || !note.includes("$"))
      .join(" "),
  );
  $("accuracy").textContent = table.accuracy;
}
