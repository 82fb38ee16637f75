// prismarine-viewer's own page orbits the place where the bot was when it loaded, and a runner
// leaves that view in seconds. Its bundle keeps the controls private, so catch them as they are made.

export const PAGE = `<!DOCTYPE html>
<title>biomefleet 3D view</title>
<style>html, body, canvas { margin: 0; height: 100%; overflow: hidden }</style>
<body>
<script>
let three, Controls
function FollowingControls(camera, element) {
  const controls = new Controls(camera, element)
  const bot = new three.Vector3()
  const poll = async () => {
    bot.copy(await (await fetch('position')).json())
    setTimeout(poll, 100)
  }
  const update = controls.update
  let drawnMs = 0
  controls.update = () => {
    const share = 1 - Math.exp((drawnMs - performance.now()) / 150)
    drawnMs = performance.now()
    if (bot.y && controls.target.y) {
      const shift = bot.clone().sub(controls.target).multiplyScalar(share)
      controls.target.add(shift)
      camera.position.add(shift)
    }
    update()
  }
  poll()
  return controls
}
Object.defineProperty(window, 'THREE', {
  get: () => three,
  set(library) {
    three = Object.create(library, {
      OrbitControls: { get: () => FollowingControls, set: (made) => { Controls = made } },
    })
  },
})
</script>
<script src="index.js"></script>
`
