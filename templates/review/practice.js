// The mode that shows the position before each listed mistake, and asks for a better move.

class Practice {
  /** @param {number[]} places The places after the mistakes, in the order of the game. */
  constructor(places) {
    this.places = places;
    this.index = 0;
    /** The problems that were solved at the first try. */
    this.solved = 0;
    /** @type {number[]} */
    this.wrongPoints = [];
    this.hasMissed = false;
    this.isAnswered = false;
    this.feedback = "";
  }

  /** @returns {number} */
  get place() {
    return this.places[this.index];
  }

  /** @returns {GameMove} */
  get move() {
    return review.moves[this.place - 1];
  }

  /** @returns {boolean} */
  get isLast() {
    return this.index + 1 === this.places.length;
  }

  /**
   * Judges a move, if it has a value. Any that would not be marked as a mistake is right.
   * @param {Point} point
   */
  guess(point) {
    const { candidates } = this.move;
    const candidate = candidates.find((it) => it.point === point);
    const name = moveName(point);
    if (!candidate) {
      this.feedback = `The engine passed ${name} over, and has no value for it. Try another move.`;
    } else if (candidate.annotation) {
      if (point !== null) this.wrongPoints.push(point);
      this.hasMissed = true;
      const subject = candidate === candidates[0] ? `${name} was played in the game, and` : name;
      this.feedback = `✗ ${subject} loses ${lossText(candidate)}. Try again.`;
    } else {
      this.solved += Number(!this.hasMissed);
      this.isAnswered = true;
      this.feedback = losesNothing(candidate)
        ? `✓ Right: no move is better than ${name}.`
        : `✓ Good: ${name} loses only ${lossText(candidate)}.`;
    }
  }

  /** @param {string} text */
  guessByName(text) {
    const typed = text.trim().toLowerCase();
    // An edge may be named from either end.
    const spellings = [typed, typed.split("-").reverse().join("-")];
    const choices = review.game === "go" ? [...this.move.legal, null] : this.move.legal;
    const point = choices.find((it) => spellings.includes(moveName(it).toLowerCase()));
    if (point === undefined) this.feedback = `“${text}” is not a legal move here.`;
    else this.guess(point);
  }

  reveal() {
    this.isAnswered = true;
    this.feedback = `The best move is ${moveName(this.move.candidates[1].point)}.`;
  }

  next() {
    Object.assign(this, { wrongPoints: [], hasMissed: false, isAnswered: false, feedback: "" });
    this.index += 1;
  }

  /** @returns {Scene} The problem, with nothing that would give its answer away. */
  scene() {
    const previous = review.moves[this.place - 2]?.step.point ?? null;
    const hasHints = review.game === "othello" || review.game === "connect4";
    const legal = hasHints ? this.move.legal.filter((it) => !this.wrongPoints.includes(it)) : [];
    /** @type {Marker[]} */
    const markers = legal.map((point) => ({ point, kind: "legal" }));
    if (previous !== null) markers.push({ point: previous, kind: "played" });
    for (const point of this.wrongPoints) markers.push({ point, kind: "wrong", text: "✗" });
    const description = `The board before move ${this.move.number}`;
    return { cells: [...this.move.before], markers, territory: null, description };
  }

  draw() {
    const { number, step, candidates } = this.move;
    part("progress").textContent =
      `Problem ${this.index + 1} of ${this.places.length}, from move ${number}. ` +
      `${this.solved} solved at the first try.`;
    part("question").replaceChildren(
      html("span", `piece ${step.color}`),
      `Find a better move for ${SIDE_NAMES[step.color]}`,
    );
    part("task").textContent =
      `The move in the game lost ${lossText(candidates[0])}. Play yours on the board.`;
    part("feedback").textContent = this.feedback;
    part("next-problem").textContent = this.isLast ? "Finish" : "Next problem";
    for (const id of ["task", "guess-form", "reveal"]) part(id).hidden = this.isAnswered;
    part("next-problem").hidden = !this.isAnswered;
  }
}
