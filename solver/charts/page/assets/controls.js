// The controls that describe the table and the deal.

/** A stake that changes all money is kept as a multiple of the usual. */
function stakeOf({ name, usual, changes }) {
  return changes === "all" ? usual * (now.play.stakes.all ?? 1) : (now.play.stakes[name] ?? usual);
}

function showControls() {
  const { game, play, walked, deal } = now;
  say("name", games.length === 1 && game.name);
  Object.assign($("game"), { hidden: games.length === 1, value: night.game });
  $("undo").disabled = !past.length;
  $("pot-field").hidden = game.tables[0].pots === "none";
  $("pot-field").className = play.potIs ?? "";
  $("pot-title").textContent = play.potIs === "old" ? "Same pot?" : "Pot ($)";
  const typed = now.pot && play.potIs !== "unread" ? amountText(now.pot) : "";
  if (typingIn !== "pot") $("pot").value = typed;
  refill(
    "opening",
    walked.opening.map((step) => questionRow(step, "first")),
  );
  refill("fields", [positionField(), playersField(), ...switchFields()]);
  const again = () => (deal.asking = (walked.turn.asking + 1) % walked.yours.length);
  refill("deal", [
    game.race && !game.inTurn && scoreRow(),
    turnsRow(),
    walked.yours.length > 1 &&
      button("You are asked again", again, { id: "again", ariaPressed: walked.turn.asking > 0 }),
    ...walked.own.map((step) => questionRow(step, "own")),
    game.race && game.inTurn && scoreRow(),
    isNamed(game) && row("Who is here?", night.people.slice(1).map(awayButton), { id: "here" }),
  ]);
}

function positionField() {
  const { game, order, place } = now;
  if (!game.inTurn || place < 0) return null;
  const text = (at) => `${ordinal(at + 1)}${at === order.length - 1 ? " (dealer)" : " to act"}`;
  return labelled("You are", menu("position", [...order.keys()], place, takePosition, text));
}

function playersField() {
  if (isNamed(now.game)) return null;
  const counts = distinct([present().length, ...now.game.tables.map(({ seats }) => seats)]);
  counts.sort((a, b) => a - b);
  return labelled("Players", menu("seats", counts, present().length, setPlayers));
}

function switchFields() {
  const { game, play } = now;
  const text = (setting) => ({ true: "on", false: "off" })[setting] ?? String(setting);
  return Object.entries(play.switches).map(([name, chosen]) => {
    const settings = distinct(game.tables.map(({ switches }) => switches[name]));
    const set = (setting) => (play.switches[name] = setting);
    return labelled(capital(name), menu(name, settings, chosen, set, text));
  });
}

function questionRow({ question, options, answer, usual }, className) {
  // A question with a usual answer says how far the deal has got, so all else is asked afresh.
  const give = (option) => {
    if (usual && option !== answer) delete night.deal[night.game];
    dealOf().answers[question] = option;
  };
  const choice = (option) => button(option, () => give(option), { ariaPressed: option === answer });
  return row(question, options.map(choice), {
    className: answer ? className : `${className} waiting`,
  });
}

/** A notebook needs everyone's turn, and advice only those before the user's. */
function turnsRow() {
  const { game, walked } = now;
  const turns = game.keepsNotebook ? [...walked.turns] : walked.before;
  const clockwise = (a, b) => night.people.indexOf(a.person) - night.people.indexOf(b.person);
  if (!game.inTurn) turns.sort(clockwise);
  const title = game.keepsNotebook ? "Who went in? Under each, any cards shown" : "Before you";
  return turns.length > 0 && row(title, turns.map(turnButtons), { id: "said" });
}

function turnButtons({ person, asking, key, word, options }) {
  const { game, deal, walked } = now;
  const tap = () => {
    deal.said[key] = options[(options.indexOf(word) + 1) % options.length];
    for (const { question } of walked.own) delete deal.answers[question];
  };
  const name = labelOf(person) + (asking ? ", again" : "");
  const buttons = [playerButton(name, word, tap, word === options[0] ? "" : "in")];
  if (game.keepsNotebook && !asking) buttons.push(cardsButton(person));
  return element("div", buttons);
}

/** It turns the keys to that player's cards, or back to the user's. */
function cardsButton(person) {
  const { game, deal } = now;
  const chosen = deal.showing === person.id;
  const turn = () => (deal.showing = chosen || person.id === YOU ? undefined : person.id);
  const text = slotText(slotOf(person.id, game.hands));
  const ariaLabel = `${labelOf(person)}, cards: ${text}`;
  return button(text, turn, { className: "cards", ariaPressed: chosen, ariaLabel });
}

/** The user comes first and the rest clockwise, so each player keeps a button from deal to deal. */
function scoreRow() {
  const {
    game: { race },
    play,
  } = now;
  const buttons = present().map((person) => {
    const at = race.counts.indexOf(countOf(race, play, person));
    const tap = () => (play.score[person.id] = race.counts[(at + 1) % race.counts.length]);
    const ended = hasFinished(race, play, person) && (race.end === "wins" ? "in" : "out");
    return playerButton(labelOf(person), race.words[at], tap, ended || "");
  });
  return row(`${capital(race.name)} (tap to change)`, buttons, { id: "score" });
}

function awayButton(person) {
  const tap = () => (person.away = !person.away);
  return playerButton(nameOf(person), person.away ? "away" : "here", tap, person.away ? "out" : "");
}

/** Names and stakes. A field that is being typed in is left as it is. */
function showSetup() {
  if (!$("setup").open || $("setup").querySelector("input:focus")) return;
  refill("stakes", now.game.stakes.map(stakeField));
  refill("people", isNamed(now.game) ? [] : night.people.map(personFields));
}

function stakeField(stake) {
  const { name, usual, changes } = stake;
  const input = element("input", [], {
    name,
    value: amountText(stakeOf(stake)),
    inputMode: "decimal",
  });
  input.onfocus = () => input.select();
  input.oninput = () => {
    const amount = typedDollars(input.value);
    const setting = changes === "all" ? { all: amount / usual } : { [name]: amount };
    if (amount) change(() => Object.assign(now.play.stakes, setting), name);
  };
  return labelled(`${capital(name)} ($)`, input);
}

function personFields(person) {
  const { id, name } = person;
  const own = () => night.people.find((other) => other.id === id);
  const properties = {
    value: name,
    placeholder: nameOf(person),
    maxLength: 30,
    disabled: id === YOU,
  };
  const input = element("input", [], { ariaLabel: `Name of ${nameOf(person)}`, ...properties });
  input.oninput = () =>
    change(() => (own().name = input.value.replace(/[\s\p{Cc}]+/gu, " ").trim()), `name ${id}`);
  const away = button(person.away ? "Away" : "Here", () => (own().away = !own().away), {
    disabled: id === YOU,
  });
  const add = button("+", () => sitAfter(own()), { ariaLabel: "Seat a newcomer next" });
  return element("div", [input, away, add], { className: "row" });
}
