// The review's page in headless Chromium, for every game.
//
// PROGRAMS is the folder of our programs, and CHROMIUM the browser. If SCREENSHOTS names a folder,
// pictures of the pages are left there.

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { after, before, describe, it } = require("node:test");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const { PROGRAMS, CHROMIUM, SCREENSHOTS } = process.env;
const NAME = `</script><img src=x onerror="window.ran=1">&amp;'`;
const COMMENT = "<!--<script>window.ran=1</script> {{ heading }}\n<b>second line</b>";
const GAMES = [
  { game: "go", size: "9", nodes: 8, moves: 24 },
  { game: "othello", size: "6", nodes: 2000, moves: 40 },
  { game: "connect4", size: "6x5", nodes: 2000, moves: 40 },
  { game: "dots", size: "3x2", nodes: 2000, moves: 40 },
  { game: "tictactoe", size: "3", nodes: 2000, moves: 12 },
];

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "page-"));
let browser;
before(async () => {
  browser = await chromium.launch({ executablePath: CHROMIUM });
});
after(async () => {
  await browser.close();
  fs.rmSync(folder, { recursive: true });
});

function run(program, flags, input = "") {
  const options = { cwd: folder, input, encoding: "utf8", stdio: "pipe" };
  return execFileSync(path.resolve(PROGRAMS, program), flags.split(" "), options);
}

/** Reviews a random game that has awkward text, and returns the review's JSON. */
function reviewRandomGame({ game, size, nodes, moves }) {
  const script = `${"genmove b\ngenmove w\n".repeat(moves / 2)}printsgf ${game}.sgf\n`;
  run(`plyboard-${game}`, `--size ${size} --strategy random --seed 3`, script);
  const file = path.join(folder, `${game}.sgf`);
  const record = fs.readFileSync(file, "utf8");
  fs.writeFileSync(file, record.replace(/;B\[..\]/, `PB[${NAME}]$&C[${COMMENT}]`));
  return JSON.parse(run("plyboard", `review ${game} ${game}.sgf --nodes ${nodes} --seed 1 --json`));
}

/** The pieces that the engine itself has on its board before a move. */
function piecesBefore(game, size, number) {
  const reply = run(
    `plyboard-${game}`,
    `--size ${size}`,
    `loadsgf ${game}.sgf ${number}\nshowboard\n`,
  );
  const rows = reply.split("\n").filter((line) => /^ ?\d+ /.test(line));
  return rows.join("").match(/[XO]/g)?.length ?? 0;
}

/** Where a move is on the screen. It is worked out from the coordinates that the board shows. */
async function screenPoint(page, game, vertex) {
  const column = "ABCDEFGHJ".indexOf(vertex[0]);
  const row = Number(vertex.slice(1)) - 1;
  const centre = async (text, edge = "first") => {
    const labels = page.locator("#board .coordinate").getByText(String(text), { exact: true });
    const { x, y, width, height } = await labels[edge]().boundingBox();
    return { x: x + width / 2, y: y + height / 2 };
  };
  if (game === "connect4") {
    const [top, bottom] = [await centre(column + 1), await centre(column + 1, "last")];
    return [top.x, (top.y + bottom.y) / 2];
  }
  if (game !== "dots") return [(await centre(vertex[0])).x, (await centre(row + 1)).y];
  const ends = [Math.floor, Math.ceil].map(async (round) => [
    (await centre("abcd"[round(column / 2)])).x,
    (await centre(round(row / 2) + 1)).y,
  ]);
  const [from, to] = await Promise.all(ends);
  return [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2];
}

for (const settings of GAMES) {
  const { game, size } = settings;
  describe(game, () => {
    let review, page;
    const faults = [];
    const title = () => page.locator("#move-title").textContent();
    const pieces = () => page.locator("#board .stone").count();
    const byNumber = (number) => review.moves.find((move) => move.number === number);
    const picture = (name) =>
      SCREENSHOTS && page.screenshot({ path: path.join(SCREENSHOTS, `${game}-${name}.png`) });

    before(async () => {
      review = reviewRandomGame(settings);
      const url = pathToFileURL(path.join(folder, `${game}-review.html`)).href;
      page = await browser.newPage({ viewport: { width: 1280, height: 900 }, offline: true });
      page.setDefaultTimeout(20_000);
      page.on("pageerror", (error) => faults.push(error));
      page.on("console", (message) => faults.push(message.text()));
      page.on("request", (request) => request.url() === url || faults.push(request.url()));
      await page.goto(url);
    });

    it("shows names and comments as text", async () => {
      await page.keyboard.press("ArrowRight");
      assert.equal(await page.locator("h1 bdi").first().textContent(), NAME);
      assert.equal(await page.locator("#comment").textContent(), COMMENT);
      assert.equal(await page.evaluate(() => window.ran ?? document.images.length), 0);
    });

    it("steps by keys, and has the engine's board", async () => {
      await page.keyboard.press("End");
      assert.equal(await pieces(), piecesBefore(game, size, 1000));
      await page.keyboard.press("ArrowLeft");
      assert.match(await title(), new RegExp(`^Move ${review.moves.at(-2).number}:`));
      assert.equal(await pieces(), piecesBefore(game, size, review.moves.at(-1).number));
      await page.keyboard.press("Home");
      assert.equal(await pieces(), piecesBefore(game, size, 1));
      await page.keyboard.press("n");
      assert.match(await title(), new RegExp(`^Move ${Math.min(...review.mistakes)}:`));
    });

    it("goes to a click on the graph", async () => {
      const plot = page.locator("#graph .plot").first();
      const { x, y, width } = await plot.boundingBox();
      await page.mouse.click(x + (4 * width) / review.moves.length, y + 20);
      assert.match(await title(), new RegExp(`^Move ${review.moves[3].number}:`));
    });

    it("lists the mistakes, and shows the better move with its variation", async () => {
      const buttons = page.locator("#mistakes li button");
      const numbers = await buttons.evaluateAll((all) =>
        all.map((it) => Number(it.dataset.number)),
      );
      assert.deepEqual(numbers, review.mistakes);
      await buttons.first().click();
      assert.match(await page.locator("#board .marker.played").textContent(), /\?/);
      assert.equal(await page.locator("#board .marker.best").first().textContent(), "A");
      await picture("mistake");

      const gamePieces = await pieces();
      await page.locator("#candidates th button").nth(1).click();
      const { best_pv: pv } = byNumber(numbers[0]);
      const label = await page.locator("#board").getAttribute("aria-label");
      assert.equal(label.split("variation ")[1].split(" ").length, pv.length);
      assert.ok((await page.locator("#board .marker.number").count()) > 0);
      await picture("variation");
      await page.keyboard.press("Escape");
      assert.equal(await pieces(), gamePieces);
    });

    it("has territory only in Go", async () => {
      assert.equal(await page.locator("#territory").isVisible(), game === "go");
      await page.keyboard.press("End");
      await page.keyboard.press("t");
      assert.equal((await page.locator("#board .owned").count()) > 0, game === "go");
    });

    it("asks for the better move, and judges the answers", async () => {
      const mistake = byNumber(Math.min(...review.mistakes));
      await page.locator("#start-practice").click();
      assert.equal(await pieces(), piecesBefore(game, size, mistake.number));
      assert.equal(await page.locator("#board .marker.best, #candidates:visible").count(), 0);
      const feedback = () => page.locator("#feedback").textContent();
      await page.locator("#guess").fill("z99");
      await page.keyboard.press("Enter");
      assert.match(await feedback(), /not a legal move/);
      await page.mouse.click(...(await screenPoint(page, game, mistake.move)));
      assert.match(await feedback(), /was played in the game/);
      await picture("practice");
      await page.mouse.click(...(await screenPoint(page, game, mistake.best)));
      assert.match(await feedback(), /Right/);
      assert.ok(await page.locator("#candidates").isVisible());
      await page.keyboard.press("End");
      assert.match(await title(), new RegExp(`^Move ${mistake.number}:`));
      await page.keyboard.press("Escape");
      assert.ok(await page.locator("#mistakes").isVisible());
    });

    it("fits a phone, and has a dark mode", async () => {
      const brightness = () =>
        page.evaluate(() =>
          Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]),
        );
      assert.ok((await brightness()) > 200);
      await page.emulateMedia({ colorScheme: "dark" });
      await page.setViewportSize({ width: 340, height: 1000 });
      await page.keyboard.press("n");
      assert.ok((await brightness()) < 60);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 340);
      await picture("phone");
    });

    it("has had no error, and has fetched nothing", () => assert.deepEqual(faults, []));
  });
}
