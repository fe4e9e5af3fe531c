// Turns of the event loop. The browser runs promise jobs after each listener
// of an event, so one message with many listeners lets a frame's callbacks run
// as separate tasks would, with nothing of the browser's own in between.

const LISTENERS_PER_TASK = 512;
const taskChannel = sharedWorld ? undefined : new MessageChannel();
/** @type {(() => void)[]} */
const awaitingTask = [];
/** @type {(() => void) | undefined} */
let awaitingCheckpoint;
let listenersLeft = 0;

if (taskChannel) {
  real.listen.call(taskChannel.port1, 'message', () => {
    listenersLeft = LISTENERS_PER_TASK;
    awaitingTask.shift()?.();
  });
  for (let i = 0; i < LISTENERS_PER_TASK; i++) {
    real.listen.call(taskChannel.port1, 'message', (event) => {
      const resume = awaitingCheckpoint;
      awaitingCheckpoint = undefined;
      listenersLeft = resume ? listenersLeft - 1 : 0;
      if (resume) resume();
      else event.stopImmediatePropagation();
    });
  }
  taskChannel.port1.start();
}

/**
 * Resolves after the tasks that the browser has already queued.
 * @returns {Promise<void>}
 */
function nextTask() {
  world.announce();
  return new Promise((resolve) => {
    awaitingTask.push(resolve);
    real.postToPort.call(taskChannel?.port2, null);
  });
}

/**
 * Runs a callback as a task of its own, and resolves after its promise jobs.
 * @param {() => void} callback
 * @returns {Promise<void>}
 */
function runTask(callback) {
  world.clockReads = 0;
  callback();
  return listenersLeft > 0 ? new Promise((resolve) => { awaitingCheckpoint = resolve; }) : nextTask();
}

/**
 * @param {number} ms Of real time.
 * @returns {Promise<void>}
 */
const pause = (ms) => new Promise((resolve) => { real.setTimeout(resolve, ms); });

/** Patience is counted in beats, so that a starved machine does not use it up. */
const BEAT_MS = 20;

/** How long to wait for a rendering. A frame that is out of view gets none. */
const RENDERING_PATIENCE_MS = inDocument && parent !== scope ? 300 : 5000;

/** @returns {Promise<void>} */
const nextRendering = () => new Promise((resolve) => {
  let left = RENDERING_PATIENCE_MS;
  const beat = () => ((left -= BEAT_MS) > 0 ? real.setTimeout(beat, BEAT_MS) : resolve());
  beat();
  real.requestAnimationFrame(() => {
    left = 0;
    resolve();
  });
});

/** Gives the browser a turn, and has it render first if that could be seen. */
async function yieldToBrowser() {
  runHooks('yield');
  if (world.wantsRendering) {
    world.wantsRendering = false;
    await nextRendering();
    await nextTask(); // The rest of the rendering, which queues tasks of its own.
  }
  await nextTask();
  await runTask(() => runHooks('rendered'));
}
