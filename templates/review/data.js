// The review that the page shows, and what every other script needs to present it.

/** @typedef {"black" | "white"} Color */
/** @typedef {"doubtful" | "mistake" | "blunder"} Annotation */

/**
 * The index of a point, row by row from the top left. A pass is null.
 * @typedef {number | null} Point
 */

/**
 * A move and its effect. A cell is X or O for a piece or a box, - or | for a drawn edge, + for a dot,
 * and a full stop or a space if it is empty.
 * @typedef {object} Step
 * @property {Color} color
 * @property {Point} point
 * @property {[number, string][]} changes
 */

/**
 * A move's value for the side that plays it, and its loss beside the best move.
 * @typedef {object} Candidate
 * @property {Point} point
 * @property {number} score
 * @property {number} winRate
 * @property {boolean} isExact
 * @property {number} loss
 * @property {boolean} isLossExact
 * @property {number} winRateLoss
 * @property {Annotation | null} annotation
 * @property {Step[]} variation From the move itself on. It is empty if the move is not shown.
 */

/**
 * @typedef {object} GameMove
 * @property {number} number
 * @property {string} before The cells before the move.
 * @property {Step} step
 * @property {string | null} comment
 * @property {string | null} territory Before the move, from 0 for White's point to 8 for Black's.
 * @property {Candidate[]} candidates The played move, and then the others, best first.
 * @property {boolean} isListed Whether the move is among the worst mistakes.
 * @property {number[]} legal The legal points, for a listed move.
 */

/**
 * @typedef {object} Review
 * @property {string} game Its name on command lines.
 * @property {string[]} columns The label of each column, and likewise of each row and each point.
 * @property {string[]} rows
 * @property {string[]} names
 * @property {number[]} stars
 * @property {[string, string]} unit The words after an amount of 1, and after any other.
 * @property {boolean} hasLead Whether the game is won by a margin.
 * @property {GameMove[]} moves
 */

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${id}`);
  return found;
}

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
function part(id) {
  return byId(id, HTMLElement);
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string} className
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[K]}
 */
function html(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 * @returns {SVGElement}
 */
function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @type {Review} */
const review = JSON.parse(part("data").textContent ?? "");

/** @type {Record<Color, string>} */
const SIDE_NAMES = { black: "Black", white: "White" };
/** @type {Record<Annotation, string>} */
const SYMBOLS = { doubtful: "?!", mistake: "?", blunder: "??" };

/**
 * @param {Point} point
 * @returns {string}
 */
function moveName(point) {
  return point === null ? "pass" : review.names[point];
}

/**
 * The cells after some steps.
 * @param {string} before
 * @param {Step[]} steps
 * @returns {string[]}
 */
function cellsAfter(before, steps) {
  const cells = [...before];
  for (const [point, cell] of steps.flatMap((step) => step.changes)) cells[point] = cell;
  return cells;
}

/**
 * @param {number} share
 * @returns {string}
 */
function percent(share) {
  return `${(100 * share).toFixed(0)}%`;
}

/**
 * A candidate's score with its sign, or nothing where it would only repeat the win rate.
 * @param {{score: number, isExact: boolean}} value
 * @returns {string}
 */
function scoreText({ score, isExact }) {
  if (!review.hasLead && !isExact) return "";
  const size = Math.abs(score).toFixed(isExact ? 0 : 1);
  return Number(size) === 0 ? size : `${score > 0 ? "+" : "−"}${size}`;
}

/**
 * @param {Candidate} candidate
 * @returns {boolean}
 */
function losesNothing({ loss, winRateLoss }) {
  return loss === 0 && winRateLoss === 0;
}

/**
 * What a candidate loses, as the object of a sentence.
 * @param {Candidate} candidate
 * @returns {string}
 */
function lossText({ loss, isLossExact, winRateLoss }) {
  const amount = isLossExact ? `exactly ${loss}` : `about ${loss.toFixed(1)}`;
  const score = `${amount} ${review.unit[isLossExact && loss === 1 ? 0 : 1]}`;
  const winRate = `${percent(winRateLoss)} of win rate`;
  if (!isLossExact && (!review.hasLead || loss < 0.05)) return `about ${winRate}`;
  return winRateLoss < 0.005 ? score : `${score} and ${winRate}`;
}
