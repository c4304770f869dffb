// The page: each change to the night is kept, loads what it needs, and is drawn.

const games = [...$("cards").querySelectorAll("article")].map((card) => ({ card }));
let now = {}; // what follows from the night
let queue = Promise.resolve();

/** Changes wait their turn, since one may have to unpack a table. */
function enqueue(work) {
  $("app").ariaBusy = true;
  const own = (queue = queue.then(work).then(draw).catch(reportError));
  own.then(() => ($("app").ariaBusy = own !== queue));
}

/** A tap elsewhere ends typing in a `field`, which on an iPhone would keep the focus. */
function change(edit, field) {
  if (!field) document.querySelector("input:focus")?.blur();
  enqueue(() => record(edit, field));
}

async function loadGame(number) {
  const game = games[number];
  return game.name ? game : Object.assign(game, JSON.parse((await unpack(`game-${number}`))[0]));
}

/** Work out `now`. Whatever the page lacks is left undefined, and `obstacle` says so. */
async function lookAround() {
  const game = await loadGame(night.game);
  const [play, deal] = [playOf(game), dealOf()];
  const table = tablesFor(game).find(
    ({ switches }) => JSON.stringify(switches) === JSON.stringify(play.switches),
  );
  const id = `table-${night.game}-${game.tables.indexOf(table)}`;
  const ladders = table === now.table ? now.ladders : table && (await loadLadders(id));
  const order = seated(game, play);
  const place = order.findIndex((person) => person.id === YOU);
  const ladder = ladders?.get(scoreKey(game, play, order));
  now = { game, play, deal, table, ladders, ladder, order, place };
  now.winner = winnerOf(game, play, order);
  now.scale = play.stakes.all ?? 1;
  const ante = game.stakes.find(({ name }) => name === "ante");
  const antes = table && table.antes * (ante ? stakeOf(ante) / ante.usual : 1);
  now.pot = play.pot ?? antes;
  if (ladder && !ladder[0].guide) now.blend = blendAt(ladder, table.pots, now.pot, now.scale);
  // A hand is logged even at a score that has no figures: all scores have the same turns.
  const listing = ladder ?? (game.keepsNotebook && ladders?.values().next().value);
  now.walked = walk(listing?.[0]?.steps ?? [], order, deal);
}

async function draw() {
  await lookAround();
  $("own-card").replaceChildren(now.game.card);
  showControls();
  showAnswer();
  showSetup();
  showNotebook();
  showFooter();
  $("forgets").hidden = keepNight();
  $("app").hidden = false;
  $("cards").hidden = true;
}

function typePot() {
  const pot = typedDollars($("pot").value);
  change(() => Object.assign(now.play, pot ? { pot, potIs: "typed" } : { potIs: "unread" }), "pot");
}

$("game").onchange = ({ target: { value } }) => change(() => (night.game = Number(value)));
$("pot").oninput = typePot;
$("pot").onfocus = () => $("pot").select();
$("next").onclick = () => change(nextDeal);
$("restart").onclick = () => change(newGame);
$("undo").onclick = () => enqueue(undo);
$("study").ontoggle = $("setup").ontoggle = () => enqueue();
$("stakes").addEventListener("change", ({ target }) => (target.blur(), enqueue()));
addEventListener("keydown", ({ key, target }) => {
  if (key === "Backspace" && !target.matches("input")) $("back")?.click();
  if (key === "Enter" && target.matches("input")) target.blur();
});
// The same file may be open in another tab, whose night this one must not write over.
addEventListener("storage", ({ key }) => key === STORE && enqueue(recallNight));
enqueue(async () => {
  recallNight();
  if (!night) openNight(await loadGame(0));
});
