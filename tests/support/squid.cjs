// flying-squid on loopback, with a flat world: squid.cjs VERSION
const { createMCServer } = require('flying-squid')
const defaults = require('flying-squid/config/default-settings.json')

const server = createMCServer({
  ...defaults,
  version: process.argv[2],
  host: '127.0.0.1',
  port: 0,
  'online-mode': false,
  'view-distance': 4,
  logging: false,
  noConsoleOutput: true,
  gameMode: 0,
  worldFolder: undefined,
  generation: { name: 'superflat', options: { biome: 'desert' } },
})

// Every chunk of a flat world is the same, and making one is slow.
server.on('ready', () => {
  const chunk = server.overworld.chunkGenerator()
  server.overworld.chunkGenerator = () => chunk
  console.log(`\nport ${server.listeningPort}`)
})
server.on('newPlayer', (player) => {
  console.log(`\nlogin ${player._client.username} ${Date.now()}`)
  if (player._client.username === 'Banned') player.login = () => player.kick('You are banned here')
  const stream = player.worldSendRestOfChunks
  player.worldSendRestOfChunks = () => {
    console.log(`\nstreaming ${player._client.username}`)
    return stream()
  }
  player._client.on('end', () => console.log(`\nleft ${player.position.x} ${player.position.z}`))
})
