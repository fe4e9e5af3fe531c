// Go dates faults by the last frame that it has heard of. To announce every
// frame would cost more than most frames do, so the page speaks up ahead of an
// exception, a dialog, a navigation or a turn of the browser's.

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
    send(stringify({ ...report, frame: lastFrame, began: real.timeOrigin + world.realFrameTime }));
  };
  world.announce = () => world.frame === lastFrame || world.report({});
  hook({ yield: () => real.now() - lastTime > LONGEST_SILENCE_MS && world.report({}) });
}

patch(scope, 'alert confirm prompt', (native) => (...args) => {
  world.announce();
  return native.apply(scope, args);
});
scope.navigation?.addEventListener('navigate', () => world.announce());

// Go can tell by its time which frame a request began in, but is given none for the loading of an iframe.
after(Document.prototype, 'createElement', (_, element) => element.localName === 'iframe' && world.announce());
