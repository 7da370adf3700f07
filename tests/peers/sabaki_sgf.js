// Reads a record with Sabaki's library and writes it again. It prints the comments of the main line
// and the number of side lines, as JSON.
const fs = require('node:fs')
const sgf = require('@sabaki/sgf')

const [input, output] = process.argv.slice(2)
const games = sgf.parseFile(input)
fs.writeFileSync(output, sgf.stringify(games))

const found = {comments: [], variations: 0}
for (let node = games[0]; node; node = node.children[0]) {
  found.comments.push(...(node.data.C ?? []))
  found.variations += node.children.slice(1).length
}
console.log(JSON.stringify(found))
