// Plays and analyses games of Go through Sabaki's controller library, and gives every line to the
// analysis parser in Sabaki's source, whose folder is the argument.
const assert = require('node:assert/strict')
const {readFileSync} = require('node:fs')
const {join} = require('node:path')
const {Controller} = require('@sabaki/gtp')

const SIZE = 9
const STRATEGIES = ['rave', 'mcts', 'exact-win', 'greedy', 'blend']
const COLUMNS = 'ABCDEFGHJ'
const board = {parseVertex: (text) => [COLUMNS.indexOf(text[0]), SIZE - text.slice(1)]}
const spell = ([x, y]) => COLUMNS[x] + (SIZE - y)
const counts = {lines: 0, candidates: 0, dropped: 0}

// The parser has no place for a pass, from any engine, and ends a variation at one.
function compare(parseAnalysis, line, style) {
  const sent = line.split('info move ').slice(1).map((text) => text.trim().split(' '))
  const placed = sent.filter(([move]) => move !== 'pass')
  const read = parseAnalysis(line, board, style === 'kata' ? 'float' : 'integer')
  counts.lines++
  counts.candidates += placed.length
  counts.dropped += placed.length - read.length
  read.forEach(({vertex, visits, winrate, scoreLead, moves}, index) => {
    const words = [...placed[index], 'pass']
    const value = (key) => +words[words.indexOf(key) + 1]
    assert.deepEqual([spell(vertex), visits], [words[0], value('visits')], line)
    assert.ok(winrate >= 0 && winrate <= 100, line)
    assert.equal(scoreLead, style === 'kata' ? value('scoreLead') : null, line)
    assert.deepEqual(moves.map(spell), words.slice(words.indexOf('pv') + 1, words.indexOf('pass')))
  })
}

async function playGame(parseAnalysis, strategy) {
  const flags = ['--strategy', strategy, '--size', `${SIZE}`, '--nodes', '400', '--no-resign']
  const controller = new Controller('plyboard-go', flags)
  controller.start()
  const stream = async (name, color, afterEachLine = () => {}) => {
    const {error, content} = await controller.sendCommand({name, args: [color, '2']}, ({line}) => {
      if (line.startsWith('info ')) afterEachLine()
    })
    assert.ok(!error, content)
    const lines = content.split('\n').filter((line) => line.startsWith('info '))
    assert.ok(lines.length > 0, content)
    lines.forEach((line) => compare(parseAnalysis, line, name.split('-')[0]))
    return content
  }
  try {
    for (let turn = 0, passes = 0; passes < 2 && turn < 200; turn++) {
      const [color, style] = ['BW'[turn % 2], turn % 4 < 2 ? 'kata' : 'lz']
      let stopped
      await stream(`${style}-analyze`, color, () => {
        stopped ??= controller.sendCommand({name: 'protocol_version'})
      })
      await stopped
      const reply = await stream(`${style}-genmove_analyze`, color)
      passes = reply.endsWith('play pass') ? passes + 1 : 0
    }
  } finally {
    await controller.stop()
  }
}

async function main() {
  // It is a module in a package that does not say so.
  const source = readFileSync(join(process.argv[2], 'src/modules/analysis.js'), 'base64')
  const {parseAnalysis} = await import(`data:text/javascript;base64,${source}`)
  for (const strategy of STRATEGIES) await playGame(parseAnalysis, strategy)
  console.log(`${counts.lines} lines, ${counts.candidates} candidates, ${counts.dropped} dropped`)
}

main()
