// What to keep in an exchange: the very cards, or where hands are too many, a list to walk down.

const FEWEST = "To exchange: the fewest cards taken before you";

function keepParts(slot) {
  const state = now.blend && bestBy(now.blend, ({ share }) => share)?.state;
  if (!state?.keeps) return [];
  const { lines, took, throw: throws } = state.keeps;
  if (!throws) {
    const list = element(
      "ol",
      lines.map((line) => element("li", line)),
    );
    return [element("p", "In the exchange, keep the first of these that you hold:"), list];
  }
  const hand = handIn(slot);
  if (hand === undefined) return [];
  const options = ["I am first", ...took.map(String)];
  const answer = now.deal.answers[FEWEST];
  const thrown = throws[options.indexOf(answer)]?.[hand];
  const asked = questionRow({ question: FEWEST, options, answer }, "");
  return thrown === undefined ? [asked] : [asked, markedCards(slot.hands, hand, thrown)];
}

/** `thrown` has a bit for each card, with sets first as in the hand's name. */
function markedCards({ keys, taps }, hand, thrown) {
  const count = (key) => taps[hand].filter((other) => other === key).length;
  const cards = [...taps[hand]]
    .sort((a, b) => count(b) - count(a))
    .map((key, at) => {
      const [word, className] = (thrown >> at) & 1 ? ["throw", "out"] : ["keep", "in"];
      return element("p", [element("b", keys[key]), ` ${word}`], { className });
    });
  return element("div", cards, { id: "marked", className: "row" });
}
