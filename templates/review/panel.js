// What is shown of one move: its verdict, its candidates, and the board with them or with a variation.

/**
 * @typedef {object} View
 * @property {number} place How many of the game's moves have been made.
 * @property {{candidate: number, length: number} | null} variation A line in place of the last move.
 */

/**
 * The letter of each candidate that is shown. The played move has none.
 * @type {string[]}
 */
const LETTERS = ["", "A", "B", "C"];

/**
 * @param {GameMove} move
 * @returns {Candidate[]}
 */
function shownCandidates(move) {
  return move.candidates.slice(0, LETTERS.length);
}

/**
 * @param {View} view
 * @returns {Scene}
 */
function sceneOf({ place, variation }) {
  const move = review.moves[place - 1];
  const hasTerritory = byId("territory", HTMLInputElement).checked && !variation;
  // No search follows the last move, so the end has the territory from just before it.
  const territory = hasTerritory ? (review.moves[place] ?? move).territory : null;
  if (!move) {
    const cells = [...(review.moves[0]?.before ?? "")];
    return { cells, markers: [], territory, description: "The board at the start" };
  }
  if (variation) {
    const steps = move.candidates[variation.candidate].variation.slice(0, variation.length);
    /** @type {Map<number, Marker>} */
    const numbers = new Map();
    for (const [index, { point }] of steps.entries()) {
      if (point !== null) numbers.set(point, { point, kind: "number", text: String(index + 1) });
    }
    const cells = cellsAfter(move.before, steps);
    const markers = [...numbers.values()].filter(({ point }) => cells[point] !== ".");
    const names = steps.map(({ point }) => moveName(point)).join(" ");
    return { cells, markers, territory, description: `The board after the variation ${names}` };
  }

  const flips = review.game === "othello" ? move.step.changes.map(([point]) => point) : [];
  /** @type {Marker[]} */
  const markers = flips
    .filter((point) => point !== move.step.point)
    .map((point) => ({ point, kind: "flipped" }));
  for (const [index, candidate] of shownCandidates(move).entries()) {
    if (index === 0 || candidate.point === null) continue;
    const kind = losesNothing(candidate) ? "best" : "other";
    markers.push({ point: candidate.point, kind, text: LETTERS[index] });
  }
  if (move.step.point !== null) {
    const annotation = move.candidates[0]?.annotation;
    markers.push({ point: move.step.point, kind: "played", annotation });
  }
  const description = `The board after move ${move.number}, ${moveName(move.step.point)}`;
  return { cells: cellsAfter(move.before, [move.step]), markers, territory, description };
}

/**
 * @param {GameMove} move
 * @returns {(Node | string)[]}
 */
function verdictOf({ candidates: [played, best] }) {
  if (!played) return ["This move is not judged: it places a handicap, or the rules forbid it."];
  if (losesNothing(played)) {
    return [
      html("b", "", "Best move."),
      played.isLossExact ? " The solver finds none better." : "",
    ];
  }
  const better = ` ${moveName(best.point)} is better.`;
  if (!played.annotation) return [html("b", "", "Good move."), ` It loses ${lossText(played)}.`];
  const name = { doubtful: "Doubtful.", mistake: "Mistake.", blunder: "Blunder." }[
    played.annotation
  ];
  const badge = html("span", `badge ${played.annotation}`);
  return [badge, html("b", "", name), ` It loses ${lossText(played)}.`, better];
}

/**
 * A candidate's figures, and under them its variation.
 * @param {Candidate} candidate
 * @param {number} index
 * @param {View} view
 * @returns {HTMLElement}
 */
function candidateRows(candidate, index, { variation }) {
  const shownLength = variation?.candidate === index ? variation.length : 0;
  const lineButton = (/** @type {number} */ length, /** @type {(Node | string)[]} */ ...parts) => {
    const button = html("button", "", ...parts);
    Object.assign(button.dataset, { candidate: index, length });
    return button;
  };
  const kind = index === 0 ? "played" : losesNothing(candidate) ? "best" : "other";
  const tag = html("span", `tag ${kind}`, index === 0 ? "Played" : LETTERS[index]);
  const name = lineButton(candidate.variation.length, tag, moveName(candidate.point));
  name.setAttribute("aria-pressed", String(shownLength > 0));
  const { loss, isLossExact, isExact, winRate } = candidate;
  const hasLoss = review.hasLead || isLossExact;
  const figures = [
    html("td", "", percent(winRate)),
    html("td", "", isExact ? html("small", "quiet", "exact ") : "", scoreText(candidate)),
    html("td", "", hasLoss ? loss.toFixed(isLossExact ? 0 : 1) : ""),
  ];
  const steps = candidate.variation.map(({ color, point }, step) => {
    const button = lineButton(step + 1, html("span", `piece ${color}`), moveName(point));
    button.setAttribute("aria-current", String(step + 1 === shownLength));
    button.tabIndex = -1;
    return button;
  });
  const line = html("td", "", html("div", "line", ...steps.slice(1)));
  line.colSpan = 4;
  const rows = [html("tr", "", html("th", "", name), ...figures), html("tr", "", line)];
  return html("tbody", shownLength > 0 ? "selected" : "", ...rows);
}

/** @param {View} view */
function drawPanel(view) {
  const move = review.moves[view.place - 1];
  const table = byId("candidates", HTMLTableElement);
  const candidates = move ? shownCandidates(move) : [];
  const focused = /** @type {HTMLElement | null} */ (table.querySelector(":focus"))?.dataset;
  for (const body of [...table.tBodies]) body.remove();
  table.append(...candidates.map((candidate, index) => candidateRows(candidate, index, view)));
  table.hidden = candidates.length === 0;
  table.tBodies[Number(focused?.candidate)]?.querySelector("button")?.focus();

  const side = move && SIDE_NAMES[move.step.color];
  const title = move && `Move ${move.number}: ${side} ${moveName(move.step.point)}`;
  part("move-title").textContent = title ?? "Start of the game";
  const start = ["Step with the arrow keys, or choose a place on the graph."];
  part("verdict").replaceChildren(...(move ? verdictOf(move) : start));
  part("score-heading").textContent = review.hasLead ? "Lead" : "Score";
  part("variation-help").hidden = table.hidden;
  part("variation-help").textContent = view.variation
    ? "The arrows now step through this variation. Choose it again to return to the game."
    : `The figures are ${side}’s. Choose a move to see its variation on the board.`;
  part("comment").textContent = move?.comment ?? "";
  part("root-comment").hidden = view.place > 0;
}
