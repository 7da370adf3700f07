// The graph of Black's win rate and score. Its place 0 is the start, and place N follows the Nth move.

/**
 * @typedef {object} Series
 * @property {string} title
 * @property {(number | null)[]} values At each place, from -1 in White's favour to 1 in Black's.
 * @property {[string, string]} ends The labels of the top and of the bottom.
 * @property {(place: number) => string} text
 */

const GRAPH = { left: 34, right: 8, titleHeight: 22, panelHeight: 64, gap: 10, axisHeight: 10 };

/**
 * Black's win rate and score at each place, where the review has them.
 * @type {({winRate: number, score: number, isExact: boolean} | null)[]}
 */
const blackValues = [review.moves[0], ...review.moves].map((move, place) => {
  const best = move?.candidates.find(losesNothing);
  const value = place === 0 ? best : move.candidates[0];
  if (!value) return null;
  const flipped = { ...value, winRate: 1 - value.winRate, score: -value.score };
  return move.step.color === "black" ? value : flipped;
});

/** @returns {Series[]} */
function graphSeries() {
  /** @type {Series} */
  const winRate = {
    title: "Black’s win rate",
    values: blackValues.map((it) => it && 2 * it.winRate - 1),
    ends: ["100%", "0%"],
    text: (place) => (blackValues[place] ? percent(blackValues[place].winRate) : ""),
  };
  if (review.game === "tictactoe") return [winRate];
  const scores = blackValues.map((it) => (it && (review.hasLead || it.isExact) ? it.score : null));
  const widest = scores.reduce((a, b) => Math.max(a ?? 0, Math.abs(b ?? 0)), 1) ?? 1;
  const limit = 5 * Math.ceil(widest / 5);
  /** @type {Series} */
  const score = {
    title: review.hasLead ? `Black’s lead in ${review.unit[1]}` : "Black’s exact score",
    values: scores.map((it) => it && it / limit),
    ends: [`+${limit}`, `−${limit}`],
    text: (place) => (blackValues[place] ? scoreText(blackValues[place]) : ""),
  };
  return [winRate, score];
}

/** @returns {number} The pixels from one place to the next. */
function graphPitch() {
  const { width } = byId("graph", SVGSVGElement).getBoundingClientRect();
  return (width - GRAPH.left - GRAPH.right) / Math.max(review.moves.length, 1);
}

/**
 * A shape for each kind of mistake, so that colour is not needed to tell them apart.
 * @param {Annotation} annotation
 * @param {number} x
 * @param {number} y
 * @returns {SVGElement}
 */
function mistakeShape(annotation, x, y) {
  const outline = {
    doubtful: "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0 -7 0",
    mistake: "m0 -5.5l5.5 5.5l-5.5 5.5l-5.5 -5.5z",
    blunder: "m-6.5 -4.5h13l-6.5 11z",
  }[annotation];
  return svg("path", { d: `M${x} ${y}${outline}`, class: `shape ${annotation}` });
}

/**
 * @param {Series} series
 * @param {number} top
 * @param {number} cursor
 * @returns {SVGElement}
 */
function graphPanel({ title, values, ends, text }, top, cursor) {
  const { left, titleHeight, panelHeight: height } = GRAPH;
  const pitch = graphPitch();
  const width = pitch * (values.length - 1);
  const y = (/** @type {number} */ value) => (height * (1 - value)) / 2;
  const known = values.flatMap((value, place) => (value === null ? [] : [{ place, value }]));
  const path = (/** @type {(value: number) => number} */ part) =>
    known.map(({ place, value }) => `${place * pitch} ${y(part(value))}`).join("L");
  const [first, last] = [known[0], known[known.length - 1]].map((it) => (it?.place ?? 0) * pitch);
  const area = `M${first} ${y(0)}L${path((it) => it)}L${last} ${y(0)}z`;
  const half = (/** @type {Color} */ color, /** @type {number} */ from) =>
    svg(
      "svg",
      { y: from, width, height: height / 2, viewBox: `0 ${from} ${width} ${height / 2}` },
      svg("path", { d: area, class: `area ${color}` }),
    );
  const curve = svg("path", { d: `M${path((it) => it)}`, class: "curve" });
  const shapes = known.flatMap(({ place, value }) => {
    const move = review.moves[place - 1];
    const annotation = move?.isListed && move.candidates[0].annotation;
    return annotation ? [mistakeShape(annotation, place * pitch, y(value))] : [];
  });
  return svg(
    "g",
    { transform: `translate(${left} ${top + titleHeight})` },
    svg("text", { y: -8, class: "title" }, title),
    svg("text", { x: width, y: -8, class: "value" }, text(cursor)),
    svg("text", { x: -5, y: 9, class: "end" }, ends[0]),
    svg("text", { x: -5, y: height, class: "end" }, ends[1]),
    svg("rect", { width, height, rx: 3, class: "plot" }),
    ...(known.length > 0 ? [half("black", 0), half("white", height / 2), curve] : []),
    svg("path", { d: `M0 ${y(0)}h${width}`, class: "even" }),
    svg("path", { d: `M${cursor * pitch} -2v${height + 4}`, class: "cursor" }),
    ...shapes,
  );
}

/** @param {number} cursor */
function drawGraph(cursor) {
  const graph = byId("graph", SVGSVGElement);
  const pitch = graphPitch();
  if (pitch <= 0) return;
  const stride = GRAPH.titleHeight + GRAPH.panelHeight + GRAPH.gap;
  const panels = graphSeries().map((series, index) => graphPanel(series, index * stride, cursor));
  const y = panels.length * stride + 4;
  const interval = [1, 5, 10, 20, 50, 100, 500, 5000].find((it) => it * pitch >= 34) ?? Infinity;
  const ticks = review.moves.flatMap(({ number }, index) => {
    const x = GRAPH.left + (index + 1) * pitch;
    // A skipped turn has a number, but no place.
    const isRound = number % interval < number - (review.moves[index - 1]?.number ?? 0);
    return isRound ? [svg("text", { x, y, class: "tick" }, String(number))] : [];
  });
  graph.setAttribute("height", String(y + GRAPH.axisHeight - 6));
  graph.setAttribute("aria-valuemax", String(review.moves.length));
  graph.setAttribute("aria-valuenow", String(cursor));
  graph.replaceChildren(...panels, ...ticks);
}

/**
 * The place under the pointer. A listed mistake attracts it from a few pixels away, since in a long
 * game a move is narrower than anybody can aim.
 * @param {PointerEvent} event
 * @returns {number}
 */
function pointedPlace(event) {
  const pitch = graphPitch();
  const { left } = byId("graph", SVGSVGElement).getBoundingClientRect();
  const exact = (event.clientX - left - GRAPH.left) / pitch;
  const distance = (/** @type {number} */ place) => Math.abs(place - exact) * pitch;
  const listed = review.moves.flatMap((move, index) => (move.isListed ? [index + 1] : []));
  const near = listed.filter((it) => distance(it) < 4).sort((a, b) => distance(a) - distance(b));
  return near[0] ?? Math.round(exact);
}
