// Input reaches the page by another road than Go's calls, so it is awaited.

intercept(scope, 'pointerdown pointerup pointermove pointercancel touchstart touchend mouseup wheel keydown keyup', (event) => {
  world.input.set(event.type, event);
  world.clockReads = 0;
  if (event.pointerType === 'mouse') mouse = { x: event.clientX, y: event.clientY };
});

// The browser finds out what has come under a resting mouse when it renders.
/** @type {{x: number, y: number, over?: Element | null} | undefined} */
let mouse;
hook({
  yield() {
    if (!mouse) return;
    const over = dom.elementFromPoint(mouse.x, mouse.y);
    world.wantsRendering ||= mouse.over !== undefined && over !== mouse.over;
    mouse.over = over;
  },
});

/** Events that go to another origin's frame or to a disabled control are never seen. */
const INPUT_PATIENCE_MS = 400;

/** @param {() => boolean} hasArrived */
async function awaitArrival(hasArrived) {
  for (let waited = 0; !hasArrived() && waited < INPUT_PATIENCE_MS; waited += 4) await pause(4);
}

/** A gesture that the browser has taken over moves the view in parts, each with a later rendering. */
async function awaitStillView() {
  const view = () => [viewport().scale, viewport().pageLeft, viewport().pageTop].join();
  for (let still = 0, left = 20; still < 2 && left > 0; left--) {
    const before = view();
    await nextRendering();
    still = view() === before ? still + 1 : 0;
  }
}

/**
 * @param {string} type The event that the input causes.
 * @param {boolean} clicks Whether it ends a touch that the browser takes for a tap.
 */
async function awaitInput(type, clicks) {
  await nextTask();
  const cancelled = world.input.has('pointercancel');
  if (!cancelled) await awaitArrival(() => world.input.has(type));
  if (clicks && !['touchstart', 'touchend'].some((each) => world.input.get(each)?.defaultPrevented)) await awaitArrival(() => world.input.has('mouseup'));
  if (world.input.has('pointercancel')) await awaitStillView();
  // Scrolling reaches the page with a rendering.
  world.wantsRendering ||= cancelled || type === 'wheel' || type === 'keyup';
  const start = world.input.get('touchstart');
  const cancel = world.input.get('pointercancel');
  world.input.clear();
  if (type === 'pointerup') return;
  if (start) world.input.set('touchstart', start);
  if (cancel) world.input.set('pointercancel', cancel);
}
