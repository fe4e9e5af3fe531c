// Go dates each request and fault by the last frame that it has heard of. To
// announce every frame would cost more than most frames do, so the page speaks
// up only ahead of what may start one. A request that comes unannounced costs
// a second, careful play.

/** In real time. It shows that the page lives, and keeps the frame of a crash close to the truth. */
const LONGEST_SILENCE_MS = 100;

/**
 * Makes this document the one that talks to Go.
 * @param {(json: string) => void} send
 */
function reportTo(send) {
  const { stringify } = JSON;
  let [lastFrame, lastTime] = [0, 0];
  world.report = (report) => {
    [lastFrame, lastTime] = [world.frame, real.now()];
    send(stringify({ ...report, frame: lastFrame }));
  };
  world.announce = () => world.frame === lastFrame || world.report({});
  hook({ yield: () => real.now() - lastTime > LONGEST_SILENCE_MS && world.report({}) });
}

for (const [owner, names] of /** @type {[any, string][]} */ ([
  [scope, 'alert confirm prompt'],
  [Document.prototype, 'createElement createElementNS'],
  [Element.prototype, 'insertAdjacentHTML'],
  [HTMLImageElement.prototype, 'setAttribute'],
  [FontFace.prototype, 'load'],
])) {
  patch(owner, names, (native) => function (...args) {
    world.announce();
    return native.apply(this, args);
  });
}

for (const [owner, name] of /** @type {[any, string][]} */ ([[Element.prototype, 'innerHTML'], [HTMLImageElement.prototype, 'src']])) {
  patchProperty(owner, name, {
    set(_, value, native) {
      world.announce();
      native(value);
    },
  });
}

// Drawing text is enough to load a font.
hook({ tick: () => dom.fonts.size && [...dom.fonts].some((face) => face.status === 'unloaded') && world.announce() });
