// Who sits where. Seats count from the dealer's left, and a score stays with its player.

const present = () => night.people.filter((person) => !person.away);

function fromDealersLeft() {
  const first = night.people.findIndex(({ id }) => id === night.dealer) + 1;
  return [...night.people.slice(first), ...night.people.slice(0, first)];
}

const countOf = (race, play, { id }) => play.score[id] ?? race.counts[0];
const hasFinished = (race, play, person) => countOf(race, play, person) === race.counts.at(-1);

/** Those who are dealt in, in the order that the figures have them. */
function seated({ inTurn, race }, play) {
  const order = (inTurn ? fromDealersLeft() : night.people).filter(
    (person) => !person.away && !(race?.end === "leaves" && hasFinished(race, play, person)),
  );
  const byCount = (a, b) => countOf(race, play, a) - countOf(race, play, b);
  return race?.goes_by === "counts" ? order.sort(byCount) : order;
}

function winnerOf({ race }, play, order) {
  if (race?.end === "leaves") return order.length === 1 ? order[0] : undefined;
  return race ? order.find((person) => hasFinished(race, play, person)) : undefined;
}

/** The figures of a score are held under this, as in race.py. */
const scoreKey = ({ race }, play, order) =>
  race && race.goes_by !== "nothing" ? order.map((one) => countOf(race, play, one)).join() : "";

const isNamed = (game) => game.tables[0].players.length > 0;

/** The tables that the page holds for those who are here. */
function tablesFor(game) {
  const names = JSON.stringify(present().flatMap(({ id, name }) => (id === YOU ? [] : name)));
  return game.tables.filter(({ seats, players }) =>
    isNamed(game) ? JSON.stringify(players) === names : seats === present().length,
  );
}

/** Move the deal until `position` players act before the user. */
function takePosition(position) {
  night.dealer = now.order.at(now.place - position - 1).id;
  night.deal = { [night.game]: { ...now.deal, said: {}, asking: 0 } };
}

function sitAfter(person) {
  const id = night.people.length;
  night.people.splice(night.people.indexOf(person) + 1, 0, { id, name: "" });
}

/** Players come and go on the user's right. Those who were here before come back first. */
function setPlayers(count) {
  while (present().length > count) present().at(-1).away = true;
  while (present().length < count) {
    const absent = night.people.find((person) => person.away);
    if (absent) absent.away = false;
    else sitAfter(night.people.at(-1));
  }
}

/** A person's name all night. */
function nameOf(person) {
  if (person.id === YOU) return "You";
  const ring = person.away ? night.people : present();
  return person.name || `Left ${ring.indexOf(person)}`;
}

/** On a button, one with no name goes by their turn in this deal. */
function labelOf(person) {
  const place = now.order.indexOf(person);
  if (person.id === YOU || person.name || !now.game.inTurn) return nameOf(person);
  return place < 0 ? "Gone" : place === now.order.length - 1 ? "Dealer" : ordinal(place + 1);
}
