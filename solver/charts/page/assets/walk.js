// Follow a deal through the steps that steps.py lists, by what the user has tapped.

/** The turns taken, the questions asked before them and on the user's own, and where that leads. */
function walk(steps, order, deal) {
  const [opening, own, turns] = [[], [], []];
  const answered = (at, asked) => {
    for (let step; (step = steps[at])?.question;) {
      const given = deal.answers[step.question];
      const answer = step.options.includes(given) ? given : step.usual;
      asked.push({ ...step, answer });
      at = step.follows[step.options.indexOf(answer)];
    }
    return steps[at];
  };
  for (let step = answered(steps.length - 1, opening); step;) {
    const { seat, options = [], follows = [] } = step;
    const person = order[seat];
    const asking = turns.filter((turn) => turn.person === person).length;
    const key = `${person.id}:${asking}`;
    const word = options.includes(deal.said[key]) ? deal.said[key] : options[0];
    turns.push({ ...step, person, asking, key, word });
    step = steps[follows[options.indexOf(word)]];
  }
  const yours = turns.filter(({ person }) => person.id === YOU);
  const turn = yours[deal.asking] ?? yours[0];
  const end = turn && answered(turn.own, own);
  const before = now.game.inTurn && turn ? turns.slice(0, turns.indexOf(turn)) : [];
  return { opening, own, turns, yours, turn, before, end };
}
