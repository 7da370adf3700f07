// The page's state, and the keys and clicks that change it.

/** @type {View} */
let view = { place: 0, variation: null };
/** @type {Practice | null} */
let practice = null;

const mistakeButtons = [...part("mistakes").querySelectorAll("li button")].filter(
  (it) => it instanceof HTMLElement,
);

/** @returns {number[]} The places after the listed mistakes of the chosen side, in order. */
function mistakePlaces() {
  const side = byId("side-filter", HTMLSelectElement).value;
  const isChosen = (/** @type {GameMove} */ move) => side === "" || move.step.color === side;
  return review.moves.flatMap((move, index) =>
    move.isListed && isChosen(move) ? [index + 1] : [],
  );
}

/** @returns {Practice | null} The practice, while it waits for an answer. */
function openProblem() {
  return practice?.isAnswered ? null : practice;
}

function draw() {
  const problem = openProblem();
  part("practice").hidden = !practice;
  for (const id of ["chart", "mistakes", "statistics"]) part(id).hidden = practice !== null;
  part("panel").hidden = problem !== null;
  part("controls").hidden = practice !== null && !view.variation;
  part("next-mistake").hidden = practice !== null;
  byId("board", SVGSVGElement).classList.toggle("asking", problem !== null);
  practice?.draw();
  drawBoard(problem ? problem.scene() : sceneOf(view));
  drawPanel(view);
  drawGraph(view.place);

  const numbers = mistakePlaces().map((place) => review.moves[place - 1].number);
  for (const button of mistakeButtons) {
    const number = Number(button.dataset.number);
    button.closest("li")?.toggleAttribute("hidden", !numbers.includes(number));
    button.setAttribute("aria-current", String(number === review.moves[view.place - 1]?.number));
  }
  part("no-mistakes").hidden = numbers.length > 0;
  for (const id of ["start-practice", "next-mistake"]) {
    byId(id, HTMLButtonElement).disabled = numbers.length === 0;
  }
}

/**
 * Shows the game at a place. In practice it stays at the problem.
 * @param {number} place
 */
function goTo(place) {
  const inGame = Math.max(0, Math.min(place, review.moves.length));
  view = { place: practice?.place ?? inGame, variation: null };
}

/**
 * Steps through the variation if one is shown, and back out of its start into the game.
 * @param {number} moves
 */
function step(moves) {
  const { place, variation } = view;
  if (!variation) return goTo(place + moves);
  const { length } = review.moves[place - 1].candidates[variation.candidate].variation;
  variation.length = Math.min(variation.length + moves, length);
  if (variation.length < 1) goTo(place);
}

/** @param {1 | -1} direction */
function stepToMistake(direction) {
  const places = direction > 0 ? mistakePlaces() : mistakePlaces().reverse();
  goTo(places.find((place) => direction * (place - view.place) > 0) ?? places[0] ?? view.place);
}

/**
 * Shows a variation, or the game again if just that is already shown.
 * @param {number} candidate
 * @param {number} length
 */
function toggleVariation(candidate, length) {
  const isShown = view.variation?.candidate === candidate && view.variation.length === length;
  view.variation = isShown ? null : { candidate, length };
}

/** @param {Practice | null} next */
function setPractice(next) {
  practice = next;
  goTo(view.place);
  showBoard();
}

/** On a narrow screen the board may have scrolled away. */
function showBoard() {
  requestAnimationFrame(() => byId("board", SVGSVGElement).scrollIntoView({ block: "nearest" }));
}

/**
 * Has `handler` change the state, and then draws the page.
 * @template {keyof GlobalEventHandlersEventMap} K
 * @param {Element} target
 * @param {K} type
 * @param {(event: GlobalEventHandlersEventMap[K]) => void} handler
 */
function on(target, type, handler) {
  target.addEventListener(type, (event) => {
    handler(/** @type {GlobalEventHandlersEventMap[K]} */ (event));
    draw();
  });
}

/** @type {Record<string, () => void>} */
const BUTTONS = {
  first: () => goTo(0),
  back: () => step(-1),
  forward: () => step(1),
  last: () => goTo(Infinity),
  "next-mistake": () => stepToMistake(1),
  "start-practice": () => setPractice(new Practice(mistakePlaces())),
  "stop-practice": () => setPractice(null),
  reveal: () => practice?.reveal(),
  "next-problem": () => {
    if (practice?.isLast) return setPractice(null);
    practice?.next();
    setPractice(practice);
  },
};

/** @type {Record<string, () => void>} */
const KEYS = {
  home: BUTTONS.first,
  arrowleft: BUTTONS.back,
  arrowright: BUTTONS.forward,
  end: BUTTONS.last,
  n: () => stepToMistake(1),
  p: () => stepToMistake(-1),
  t: () => part("territory").click(),
  escape: () => (view.variation ? goTo(view.place) : setPractice(null)),
};

for (const [id, action] of Object.entries(BUTTONS)) on(part(id), "click", action);
for (const id of ["territory", "side-filter"]) part(id).addEventListener("change", draw);
for (const button of mistakeButtons) {
  on(button, "click", () => {
    goTo(1 + review.moves.findIndex((move) => move.number === Number(button.dataset.number)));
    showBoard();
  });
}

document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  const isTyping = event.target === part("guess") || event.target === part("side-filter");
  const isBarred = key !== "escape" && (isTyping || openProblem() !== null);
  if (!Object.hasOwn(KEYS, key) || isBarred || event.ctrlKey || event.metaKey || event.altKey)
    return;
  event.preventDefault();
  KEYS[key]();
  draw();
});

on(part("candidates"), "click", ({ target }) => {
  const chosen = target instanceof Element ? target.closest("button")?.dataset : undefined;
  if (!chosen) return;
  toggleVariation(Number(chosen.candidate), Number(chosen.length));
  showBoard();
});

on(byId("board", SVGSVGElement), "click", (event) => {
  const problem = openProblem();
  if (problem) {
    const point = clickedPoint(event, problem.move.legal);
    if (point !== undefined) problem.guess(point);
  } else if (view.variation) {
    goTo(view.place);
  } else if (view.place > 0) {
    const candidates = shownCandidates(review.moves[view.place - 1]);
    const point = clickedPoint(
      event,
      candidates.flatMap((it) => it.point ?? []),
    );
    const index = candidates.findIndex((it) => it.point === point);
    if (index >= 0) toggleVariation(index, candidates[index].variation.length);
  }
});

on(part("guess-form"), "submit", (event) => {
  event.preventDefault();
  practice?.guessByName(byId("guess", HTMLInputElement).value);
  byId("guess-form", HTMLFormElement).reset();
});

const graph = byId("graph", SVGSVGElement);
on(graph, "pointerdown", (event) => {
  graph.setPointerCapture(event.pointerId);
  goTo(pointedPlace(event));
});
graph.addEventListener("pointermove", (event) => {
  if (!graph.hasPointerCapture(event.pointerId)) return;
  goTo(pointedPlace(event));
  draw();
});
window.addEventListener("resize", draw);
draw();
