// Draws each game's board. One unit of the drawing is a cell, or in Dots-and-Boxes a box.

/**
 * Something drawn over a point.
 * @typedef {object} Marker
 * @property {number} point
 * @property {"played" | "best" | "other" | "number" | "legal" | "flipped" | "wrong"} kind
 * @property {string} [text]
 * @property {Annotation | null} [annotation]
 */

/**
 * @typedef {object} Scene
 * @property {string[]} cells
 * @property {Marker[]} markers
 * @property {string | null} territory
 * @property {string} description What a screen reader says of the board.
 */

const WIDTH = review.columns.length;
const HEIGHT = review.rows.length;
const IS_DOTS = review.game === "dots";
/** The distance between neighbouring points. Dots, edges and boxes alternate. */
const PITCH = IS_DOTS ? 0.5 : 1;
const [RIGHT, BOTTOM] = [(WIDTH - 1) * PITCH, (HEIGHT - 1) * PITCH];
/** The size of the coordinates, which is about the same on the screen for every board. */
const LABEL_SIZE = Math.min(0.5, (Math.max(RIGHT, BOTTOM) + 1) / 32);
/** The room between the outermost points and the coordinates. */
const INSET = IS_DOTS ? 0.15 : 0.5;
const MARGIN = INSET + 1.8 * LABEL_SIZE;
const MARKER_RADIUS = { go: 0.46, dots: 0.17, tictactoe: 0.2 }[review.game] ?? 0.3;

/**
 * @param {number} point
 * @returns {[number, number]}
 */
function centre(point) {
  return [(point % WIDTH) * PITCH, Math.floor(point / WIDTH) * PITCH];
}

/**
 * @param {number} point
 * @param {number} r
 * @param {string} className
 * @returns {SVGElement}
 */
function circle(point, r, className) {
  const [cx, cy] = centre(point);
  return svg("circle", { cx, cy, r, class: className });
}

/**
 * @param {number} point
 * @param {number} side
 * @param {string} className
 * @returns {SVGElement}
 */
function square(point, side, className) {
  const [x, y] = centre(point).map((it) => it - side / 2);
  return svg("rect", { x, y, width: side, height: side, rx: side / 10, class: className });
}

/**
 * Text that is centred on a place. It is scaled, since browsers have a least font size.
 * @param {[number, number]} place
 * @param {number} size
 * @param {string} text
 * @param {string} className
 * @returns {SVGElement}
 */
function label([x, y], size, text, className) {
  const transform = `translate(${x} ${y}) scale(${size / 20})`;
  return svg("text", { transform, "font-size": 20, class: className }, text);
}

/**
 * Lines through the points, or else between them.
 * @param {number} offset 0, or half a cell.
 * @returns {SVGElement}
 */
function grid(offset) {
  const hasRim = review.game !== "tictactoe";
  const places = (/** @type {number} */ count) =>
    Array.from({ length: count + 2 * offset }, (_, index) => index - offset).filter(
      (place) => hasRim || (place > 0 && place < count - 1),
    );
  const columns = places(WIDTH).map((x) => `M${x} ${-offset}V${BOTTOM + offset}`);
  const rows = places(HEIGHT).map((y) => `M${-offset} ${y}H${RIGHT + offset}`);
  return svg("path", { d: [...columns, ...rows].join(""), class: "grid" });
}

/** @returns {SVGElement[]} */
function emptyBoard() {
  const [width, height] = [RIGHT + 2 * MARGIN, BOTTOM + 2 * MARGIN];
  const surface = { x: -MARGIN, y: -MARGIN, width, height, rx: width / 60, class: "surface" };
  const gap = INSET + 0.85 * LABEL_SIZE;
  const columns = review.columns.flatMap((text, index) =>
    [-gap, BOTTOM + gap].map((y) => label([index * PITCH, y], LABEL_SIZE, text, "coordinate")),
  );
  const rows = review.rows.flatMap((text, index) =>
    [-gap, RIGHT + gap].map((x) => label([x, index * PITCH], LABEL_SIZE, text, "coordinate")),
  );
  const lines = IS_DOTS || review.game === "connect4" ? [] : [grid(review.game === "go" ? 0 : 0.5)];
  const stars = review.stars.map((point) => circle(point, 0.1, "star"));
  return [svg("rect", surface), ...columns, ...rows, ...lines, ...stars];
}

/**
 * @param {string} cell
 * @param {number} point
 * @returns {SVGElement[]}
 */
function dotsCell(cell, point) {
  const [x, y] = centre(point);
  const [isOddColumn, isOddRow] = [x % 1 !== 0, y % 1 !== 0];
  if (isOddColumn !== isOddRow) {
    const d = isOddColumn ? `M${x - 0.5} ${y}h1` : `M${x} ${y - 0.5}v1`;
    return [svg("path", { d, class: cell === " " ? "undrawn" : "edge" })];
  }
  if (cell !== "X" && cell !== "O") return [];
  const color = cell === "X" ? "black" : "white";
  const initial = label([x, y], 0.34, SIDE_NAMES[color][0], `on-${color}`);
  return [square(point, 0.74, `stone ${color}`), initial];
}

/**
 * @param {string} cell
 * @param {number} point
 * @returns {SVGElement[]}
 */
function piece(cell, point) {
  if (IS_DOTS) return dotsCell(cell, point);
  if (cell === ".") return review.game === "connect4" ? [circle(point, 0.41, "hole")] : [];
  if (review.game === "tictactoe") {
    const [x, y] = centre(point);
    const d = `M${x - 0.25} ${y - 0.25}l.5 .5m0 -.5l-.5 .5`;
    return [cell === "X" ? svg("path", { d, class: "stone" }) : circle(point, 0.27, "stone")];
  }
  const radius = review.game === "go" ? 0.475 : 0.41;
  return [circle(point, radius, `stone ${cell === "X" ? "black" : "white"}`)];
}

/**
 * A square for each point that is likely to change hands, the larger the likelier.
 * @param {Scene} scene
 * @returns {SVGElement[]}
 */
function territorySquares({ cells, territory }) {
  return [...(territory ?? "")].flatMap((digit, point) => {
    const share = (Number(digit) - 4) / 4;
    const [cell, color] = share > 0 ? ["X", "black"] : ["O", "white"];
    if (Math.abs(share) < 0.5 || cells[point] === cell) return [];
    return [square(point, 0.46 * Math.abs(share), `owned ${color}`)];
  });
}

/**
 * @param {Marker} marker
 * @param {string} cell
 * @returns {SVGElement}
 */
function drawMarker({ point, kind, text = "", annotation }, cell) {
  const group = (/** @type {SVGElement[]} */ ...parts) =>
    svg("g", { class: `marker ${kind} ${annotation ?? ""}`, "data-point": point }, ...parts);
  const isOnStone = (cell === "X" || cell === "O") && review.game !== "tictactoe";
  const contrast = `on-${cell === "X" ? "black" : "white"}`;
  const size = MARKER_RADIUS * (text.length > 1 ? 1.1 : 1.3);
  if (kind === "legal") return group(circle(point, MARKER_RADIUS / 4, ""));
  if (kind === "flipped") return group(circle(point, 0.05, contrast));
  if (kind === "number" && isOnStone) return group(label(centre(point), size, text, contrast));
  if (kind === "played" && !annotation) {
    return group(circle(point, MARKER_RADIUS / 2, isOnStone ? `ring ${contrast}` : "ring plain"));
  }
  const shape =
    kind === "played"
      ? square(point, 1.5 * MARKER_RADIUS, "plate")
      : circle(point, MARKER_RADIUS, "plate");
  if (annotation) return group(shape, label(centre(point), 0.7 * size, SYMBOLS[annotation], ""));
  return group(shape, label(centre(point), size, text, ""));
}

/** @param {Scene} scene */
function drawBoard(scene) {
  const { cells, markers, description } = scene;
  const board = byId("board", SVGSVGElement);
  const dots = cells.flatMap((cell, point) => (cell === "+" ? [circle(point, 0.075, "dot")] : []));
  const [width, height] = [RIGHT + 2 * MARGIN, BOTTOM + 2 * MARGIN];
  board.setAttribute("viewBox", `${-MARGIN} ${-MARGIN} ${width} ${height}`);
  board.setAttribute("aria-label", description);
  board.replaceChildren(
    ...emptyBoard(),
    ...cells.flatMap(piece),
    ...dots,
    ...territorySquares(scene),
    ...markers.map((marker) => drawMarker(marker, cells[marker.point])),
  );
}

/**
 * The one of `points` that a click is meant for, if any. In Connect 4 that is the column's.
 * @param {MouseEvent} event
 * @param {number[]} points
 * @returns {number | undefined}
 */
function clickedPoint(event, points) {
  const toBoard = byId("board", SVGSVGElement).getScreenCTM()?.inverse();
  const click = new DOMPoint(event.clientX, event.clientY).matrixTransform(toBoard);
  return points.find((point) => {
    const [x, y] = centre(point);
    const [across, down] = [Math.abs(x - click.x), Math.abs(y - click.y)];
    if (review.game === "connect4") return across < 0.5;
    return (IS_DOTS ? across + down : Math.max(across, down)) < 0.5;
  });
}
