// Drives plyboard-go through the library that Sabaki keeps its engines in step with.
const assert = require('node:assert/strict')
const {Controller, ControllerStateTracker} = require('@sabaki/gtp')

const play = (color, vertex) => ({name: 'play', args: [color, vertex]})

async function main() {
  const controller = new Controller('plyboard-go', ['--nodes', '20', '--no-resign'])
  const tracker = new ControllerStateTracker(controller)
  controller.start()

  const ask = async (name, ...args) => {
    const {error, content} = await controller.sendCommand({name, args})
    assert.ok(!error, `${name}: ${content}`)
    return content
  }
  // A sync throws if the engine refuses any of the commands that it takes.
  const sync = async (state, emptyPoints) => {
    await tracker.sync(state)
    assert.equal((await ask('showboard')).split('.').length - 1, emptyPoints)
  }

  try {
    const opening = [play('B', 'C3'), play('W', 'G7'), play('B', 'pass'), play('W', 'E5')]
    const timeSettings = {mainTime: 0, byoyomiTime: 5, byoyomiStones: 1}
    await sync({komi: 6.5, boardsize: [9, 9], timeSettings, history: opening}, 81 - 3)
    assert.equal(await ask('get_komi'), '6.5')

    const reply = await ask('genmove', 'B')
    assert.deepEqual(tracker.state.history.at(-1), play('B', reply))
    await sync({history: opening.slice(0, 3)}, 81 - 2)

    const handicap = {name: 'set_free_handicap', args: ['C3', 'G7']}
    await sync({komi: 0.5, history: [handicap, play('W', 'E5')]}, 81 - 3)
    await sync({boardsize: [9, 7], history: [play('W', 'J7'), play('W', 'A1')]}, 63 - 2)
    await sync({boardsize: [9, 9], history: []}, 81)

    for (let turn = 0, passes = 0; passes < 2; turn++) {
      passes = (await ask('genmove', 'BW'[turn % 2])) === 'pass' ? passes + 1 : 0
    }
    assert.match(await ask('final_score'), /^[BW]\+\d+\.5$/)
    console.log('in step')
  } finally {
    await controller.stop()
  }
}

main()
