// Naming a hand: by keys in any order, and then by its kind if several hands have those keys.
// A slot is a hand to be named: {id, hands, taps, kind}.

/** A turned card is tapped once, with the user's hand. */
function slotOf(id, hands) {
  const turned = now.deal.cards[YOU]?.taps.slice(0, hands.turned ?? 0) ?? [];
  return { id, hands, taps: turned, ...now.deal.cards[id] };
}

const needsTurned = ({ hands, taps }) => taps.length < hands.turned;
const isFull = ({ hands, taps }) => taps.length === hands.taps[0].length;

/** What is left of `keys` without `taps`, or null if it lacks any of them. */
function without(keys, taps) {
  const left = [...keys];
  return taps.every((key) => left.includes(key) && left.splice(left.indexOf(key), 1)) ? left : null;
}

const fitting = ({ hands, taps }) =>
  [...hands.taps.keys()].filter((hand) => without(hands.taps[hand], taps));

/** The hand that a slot names, if it does yet. */
function handIn(slot) {
  const hands = isFull(slot) ? fitting(slot) : [];
  return hands.find((hand) => hands.length === 1 || slot.hands.kinds[hand] === slot.kind);
}

function slotText(slot) {
  const { hands, taps, kind } = slot;
  const own = hands.taps[0].map((_, at) => hands.keys[taps[at] % hands.keys.length] ?? "_");
  const turned = own.splice(0, hands.turned ?? 0).map((key) => `/ ${key}`);
  return hands.words?.[handIn(slot)] ?? [own.join("-"), ...turned, kind].filter(Boolean).join(" ");
}

const holding = (hands, hand) => ({ taps: hands.taps[hand], kind: hands.kinds[hand] });
const handText = (hands, hand) => slotText({ hands, ...holding(hands, hand) });

/** Once another player's cards are named, the keys go back to the user's. */
function fill(slot, cards) {
  now.deal.cards[slot.id] = cards;
  if (handIn({ ...slot, ...cards }) !== undefined) delete now.deal.showing;
}

/** The keys name one slot. When it is full they do nothing, so a tap too many loses nothing. */
function showKeys(slot, slots) {
  if (!slot) return [refill("keys", []), refill("kinds", [])];
  const { hands, taps } = slot;
  const found = fitting(slot);
  const possible = new Set(found.flatMap((hand) => without(hands.taps[hand], taps)));
  const first = needsTurned(slot) ? hands.keys.length : 0;
  const keys = hands.keys.map((label, at) =>
    button(label, () => fill(slot, { taps: [...taps, first + at] }), {
      disabled: !possible.has(first + at),
      className: label.length > 2 ? "wide" : "",
    }),
  );
  const last = slots.findLast((own) => own.taps.length);
  const takeBack = () => (now.deal.cards[last.id] = { taps: last.taps.slice(0, -1) });
  const back = button("⌫", takeBack, {
    id: "back",
    ariaLabel: "Take back a card",
    disabled: !last,
  });
  $("keys").className = hands.words ? "named" : "";
  refill("keys", [...keys, back]);
  const kinds = isFull(slot) && found.length > 1 ? found.map((hand) => hands.kinds[hand]) : [];
  const pick = (kind) =>
    button(kind, () => fill(slot, { taps, kind }), { ariaPressed: kind === slot.kind });
  refill("kinds", kinds.map(pick));
}
