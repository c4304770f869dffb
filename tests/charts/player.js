// A player's hands on the page. It works the controls as they are shown, and never the page's code.
async (wish) => {
  const $ = (id) => document.getElementById(id);
  const settled = async () => {
    while ($("app").getAttribute("aria-busy") !== "false")
      await new Promise((go) => setTimeout(go));
  };
  const usable = (control) => {
    if (!control.offsetParent || control.disabled) throw Error(`cannot use ${control.outerHTML}`);
    return control;
  };
  const tap = (control) => (usable(control).click(), settled());
  const enter = async (id, value) => {
    if (value === undefined || $(id).value === String(value)) return;
    usable($(id)).value = value;
    $(id).dispatchEvent(new Event(id === "pot" ? "input" : "change"));
    await settled();
  };
  const tapUntil = async (id, place, wanted) => {
    for (let taps = 0; !wanted($(id).children[place].lastChild.textContent); taps++) {
      if (taps > 6) throw Error(`button ${place} of ${id} never fits`);
      await tap($(id).children[place]);
    }
  };
  const texts = (selector) => [...document.querySelectorAll(selector)].map((e) => e.textContent);

  await settled();
  for (const id of ["game", "seats", "weenie", "pot"]) await enter(id, wish[id]);
  for (const [place, count] of (wish.score ?? []).entries()) {
    await tapUntil("score", place, (text) => (parseInt(text) || 0) === count);
  }
  await enter("position", wish.position);
  await enter("situation", wish.round);
  if (wish.before && !$("before-field").hidden && !$("again").hidden) {
    const again = $("again").getAttribute("aria-pressed") === "true";
    if (again !== wish.before.length >= Number($("seats").value)) await tap($("again"));
  }
  for (const [place, word] of (wish.before ?? []).entries()) {
    await tapUntil("before", place, (text) => text === word);
  }
  await enter("situation", wish.situation);
  await enter("hand-menu", wish.named);
  for (const rank of wish.ranks ?? []) await tap(document.querySelector(`[data-rank="${rank}"]`));
  if (wish.suit) await tap(document.querySelector(`[data-suit="${wish.suit}"]`));
  if (wish.tap) await tap(document.querySelector(wish.tap));

  const said = ["held", "action", "values", "rule", "message", "turns"];
  return {
    ...Object.fromEntries(said.map((id) => [id, $(id).textContent])),
    position: $("position").selectedOptions[0]?.text,
    seats: $("seats").value,
    pot: $("pot").value,
    before: $("before-field").hidden ? [] : texts("#before small, #before b"),
    score: texts("#score small, #score b"),
  };
};
