// The answer for the hand, and the small print under it.

/** Why the page cannot answer at all, if it cannot. */
function obstacle() {
  const { game, table, ladder, blend, winner, play, scale, walked } = now;
  const lacks = (what) => `This page has no figures for ${what}.`;
  if (winner) return `${winner.id === YOU ? "You win" : `${labelOf(winner)} wins`} the game.`;
  if (now.place < 0) return "You are out of this game.";
  if (!table && isNamed(game)) return lacks("a table with so many away");
  if (!table) return lacks(`${game.name} with ${counted(present().length, "player")}`);
  if (!ladder) return `${lacks(`these ${game.race.name}`)} Play by the card below.`;
  if (play.potIs === "unread") return "Type the pot in dollars, like 5.40.";
  if (blend && !blend.length) {
    const ends = distinct([ladder[0], ladder.at(-1)].map((state) => dollars(state.pot * scale)));
    return `${lacks("this pot")} It holds ${ends.length > 1 ? ends.join(" to ") : `only ${ends}`}.`;
  }
  return [...walked.opening, ...walked.own].find(({ answer }) => !answer)?.question;
}

function figuredAdvice(slot) {
  const { game, table, ladder, blend } = now;
  const { spot } = now.walked.end;
  if (needsTurned(slot)) return {};
  const beside = fitting({ ...slot, taps: slot.taps.slice(0, game.hands.turned) });
  const [plays, hand] = [playsAt(blend, spot, beside), handIn(slot)];
  const actions = plays.find((play) => play.hand === hand)?.actions;
  const unsure = isUnsure(blend, spot);
  const advice = {
    plays,
    unsure,
    rule: ruleText(game.hands, plays),
    warning: blend.every(({ state }) => state.unreached.includes(spot)) && game.unreached,
  };
  if (hand === undefined) return advice;
  if (!actions) return { ...advice, text: "You cannot hold that here. Check what came before." };
  if (unsure) return { ...advice, actions, text: roughText(actions) };
  const values = valuesText(actions);
  const turns = table.pots === "exact" && `${slotText(slot)} is ${turnsText(ladder, spot, hand)}.`;
  return {
    ...advice,
    actions,
    turns,
    text: isMixed(actions) ? `${values} ${mixText(actions)}` : values,
  };
}

/** The user's slots, and what the page has to say of them. */
function consult() {
  const { game, ladder, walked } = now;
  const text = obstacle();
  const guide = ladder?.[0].guide;
  if (!guide) {
    const slots = game.hands ? [slotOf(YOU, game.hands)] : [];
    return { slots, ...(text ? { text } : figuredAdvice(slots[0])) };
  }
  if (text) return { slots: [], text };
  const ways = guidedWays(guide, walked);
  const slots = ways.map((way) => slotOf(way.action, namedHands(way, ways.length > 1)));
  return { slots, ...guidedAdvice(ways, slots.map(handIn), walked.turn.options[0]) };
}

function promptText(slot, shower) {
  if (needsTurned(slot)) return "Tap the card that was turned.";
  if (isFull(slot)) return handIn(slot) === undefined && slot.hands.question;
  return shower ? `Tap the cards shown by ${labelOf(shower)}.` : slot.hands.prompt;
}

function showAnswer() {
  const shower = night.people.find(({ id }) => id === now.deal.showing);
  const yours = consult();
  const advice = shower ? { slots: [slotOf(shower.id, now.game.hands)] } : yours;
  const { slots, actions, text, rule } = advice;
  const slot = slots.find((own) => handIn(own) === undefined) ?? slots.at(-1);
  $("answer").className = actions ? playClass(actions) : "";
  $("held").textContent = slots.map(slotText).join(" / ");
  $("action").textContent = actions ? capital(actionText(actions)) : "";
  say("values", text || (slot && promptText(slot, shower)));
  say("rule", rule);
  showKeys(slot, slots);
  refill("keeps", keepParts(yours.slots[0]));
  const missed =
    now.table?.missed && "These figures missed their target: see the foot of the page.";
  say("message", [yours.warning, missed].filter(Boolean).join(" "));
  say("turns", yours.turns);
  $("study").hidden = !yours.plays;
  if (yours.plays && $("study").open) showStudy(yours);
}

function outlookText({ blend, place }) {
  const worth = sumOver(blend, ({ state, unit }) => unit * state.worth[place]);
  const wins = blend[0].state.wins?.[place];
  const chance = wins === undefined ? "" : `, and wins ${wins}% of the time`;
  return `Before the deal, your seat is worth ${dollars(worth)}${chance}.`;
}

/** The rules in force, with the stakes as the user has set them. */
const rulesText = () =>
  [
    ...now.game.stakes.map((stake) => `$${amountText(stakeOf(stake))} ${stake.name}`),
    now.table.rules,
  ]
    .filter(Boolean)
    .join(", ");

function showFooter() {
  const { table, blend } = now;
  const valued = blend?.length && !isUnsure(blend, 0) && now.place >= 0;
  const pots = {
    any: "Every pot plays alike.",
    some: "Between the pots that were solved, values are estimates.",
  };
  say("worth", valued && `${outlookText(now)} ${pots[table.pots] ?? ""}`);
  say("rules", table && `${capital(rulesText())}.`);
  say("notes", table && table.notes.join(" "));
}
