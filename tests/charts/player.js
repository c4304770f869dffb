// A player's hands on the page. It works the controls as they are shown, and never the page's code.
async (wish) => {
  const $ = (id) => document.getElementById(id);
  const all = (selector) => [...document.querySelectorAll(selector)];
  const texts = (selector) => all(selector).map((part) => part.textContent);
  const field = (name) => $(name) ?? all(`[name="${name}"]`)[0];
  const settled = async () => {
    do await new Promise((go) => setTimeout(go));
    while ($("app").getAttribute("aria-busy") !== "false");
  };
  const usable = (control, wanted) => {
    if (!control?.offsetParent || control.disabled) throw Error(`cannot use ${wanted}`);
    return control;
  };
  const tap = (control, wanted) => (usable(control, wanted).click(), settled());
  const press = (within, text) =>
    tap(
      all(`${within} :is(button, summary)`).find((own) => own.textContent === text),
      text,
    );
  const enter = async (control, value) => {
    if (value === undefined) return;
    usable(control, value).value = value;
    control.dispatchEvent(new Event(control.matches("input") ? "input" : "change"));
    await settled();
  };
  const tapUntil = async (selector, place, wanted) => {
    for (let taps = 0; all(selector)[place]?.lastChild.textContent !== wanted; taps++) {
      if (taps > 6) throw Error(`button ${place} of ${selector} never says ${wanted}`);
      await tap(all(selector)[place], wanted);
    }
  };
  const name = async (keys) => {
    for (const key of keys ?? []) await press(":is(#keys, #kinds)", key);
  };

  await settled();
  if (wish.open) await tap(all(`#${wish.open} summary`)[0], wish.open);
  for (const id of ["game", "seats", "weenie", "ante", "cap", "position", "pot"]) {
    await enter(field(id), wish[id]);
  }
  for (const [place, text] of Object.entries(wish.names ?? {})) {
    await enter(all("#people input")[place], text);
  }
  for (const [place, word] of (wish.score ?? []).entries()) {
    await tapUntil("#score button", place, word);
  }
  for (const answer of wish.first ?? []) await press("#opening", answer);
  for (const [place, word] of (wish.said ?? []).entries()) {
    await tapUntil("#said button:not(.cards)", place, word);
  }
  for (const [place, answer] of (wish.answers ?? []).entries()) {
    const row = all("#deal .own")[place];
    await tap(
      [...row.querySelectorAll("button")].find((own) => own.textContent === answer),
      answer,
    );
  }
  await name(wish.keys);
  for (const [place, keys] of Object.entries(wish.shown ?? {})) {
    await tap(all("#said .cards")[place], "cards");
    await name(keys);
  }
  if (wish.tap) await tap(all(wish.tap)[0], wish.tap);

  const lines = ["held", "action", "values", "rule", "message", "turns", "rules", "notes"];
  return {
    ...Object.fromEntries(lines.map((id) => [id, $(id).textContent])),
    ...Object.fromEntries(
      ["position", "seats", "weenie", "pot"].map((id) => [id, field(id)?.value]),
    ),
    said: texts("#said :is(small, b)"),
    cards: texts("#said .cards"),
    marked: texts("#marked p"),
    score: texts("#score :is(small, b)"),
    asked: texts("#deal :is(legend, #again)"),
    keys: texts("#keys button:enabled"),
  };
};
