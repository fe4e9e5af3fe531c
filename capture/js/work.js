// Work that finishes in real time. Between frames all of it is awaited, and
// only then handed to the page, in the order in which it began.

/**
 * @typedef {object} Work
 * @property {string} name For the report, should it never finish.
 * @property {number} rank Lower ranks are delivered first.
 * @property {number} patience How long to wait while nothing finishes, in ms.
 * @property {boolean} done
 * @property {(() => void)[]} deliveries
 * @property {() => boolean} alive
 * @property {() => boolean} [over] Notices an end that no event announces.
 * @property {Node} [node] Orders work whose start was not seen.
 * @property {boolean} [partial] A piece of a stream, which is no new round.
 * @property {() => void} [wake]
 */

const RANK = { markup: 0, element: 1, windowLoad: 2, call: 3, message: 4 };
const NETWORK_PATIENCE_MS = 5000;
const COMPUTE_PATIENCE_MS = 30000;
const STALLED_MS = 1000;

/** Work that was given up once is not awaited again: a long poll repeats. */
const givenUp = new Set();

/**
 * @param {string} name
 * @param {Partial<Work>} [traits]
 * @returns {Work}
 */
function beginWork(name, traits) {
  const work = { name, rank: RANK.call, patience: COMPUTE_PATIENCE_MS, done: false, deliveries: [], alive, ...traits };
  world.work.push(work);
  world.stirred = true;
  return work;
}

/**
 * @param {Work} work
 * @param {() => void} [delivery]
 */
function finishWork(work, delivery) {
  if (delivery) work.deliveries.push(() => callPage(delivery));
  work.done = true;
  work.wake?.();
}

/**
 * Returns a promise that settles as `promise` does, but in its turn.
 * @template T
 * @param {string} name
 * @param {Promise<T>} promise
 * @param {Partial<Work>} [traits]
 * @returns {Promise<T>}
 */
function inTurn(name, promise, traits) {
  const work = beginWork(name, traits);
  return new Promise((resolve, reject) => {
    promise.then((value) => finishWork(work, () => resolve(value)), (error) => finishWork(work, () => reject(error)));
  });
}

/**
 * Waits until `work` is done, or given up.
 * @param {Work} work
 * @param {number} waited How long nothing has finished for already.
 * @returns {Promise<number>} The same, afterwards.
 */
async function awaitWork(work, waited) {
  let beatsOver = 0;
  while (!work.done && work.alive() && !givenUp.has(work.name)) {
    await new Promise((resolve) => {
      const beat = real.setTimeout(resolve, BEAT_MS);
      work.wake = () => resolve(real.clearTimeout(beat));
    });
    beatsOver = work.over?.() ? beatsOver + 1 : 0;
    if (work.done || beatsOver > 2) {
      work.done = true;
      waited = 0;
      break;
    }
    waited += BEAT_MS;
    if (waited >= STALLED_MS) world.stalledOn = work.name;
    if (waited >= work.patience) {
      givenUp.add(work.name);
      uncontrolled(`${work.name} had not finished after ${work.patience / 1000} s, so the game went on without it`);
    }
  }
  world.stalledOn = '';
  return waited;
}

/** @type {() => Promise<boolean>} Waits for the network; true if it had been in use. */
let awaitNetwork = async () => false;

/** Waits until nothing is under way, in this world or its children. */
async function awaitQuiet() {
  for (let loaded = true; loaded || world.stirred;) {
    world.stirred = false;
    loaded = await awaitNetwork();
    await syncChildren(loaded);
    let waited = 0;
    for (const work of world.work) waited = await awaitWork(work, waited);
    await awaitMessages();
    await yieldToBrowser();
  }
}

/** @returns {Work[]} The finished work, in the order of its delivery. */
function takeFinishedWork() {
  const finished = world.work.filter((work) => work.done);
  world.work = world.work.filter((work) => !work.done && work.alive());
  return finished.sort((a, b) => a.rank - b.rank
    || (a.node && b.node && a.node !== b.node ? (a.node.compareDocumentPosition(b.node) & 4 ? -1 : 1) : 0));
}

// Work that begets work for ever, such as a polling loop, gets this many
// rounds in the first frame that it fills, and a few in each frame after it.
const ROUNDS_AT_FIRST = 1000;
const ROUNDS_WHEN_ENDLESS = 4;
let roundsAllowed = ROUNDS_AT_FIRST;

/** Brings the world to rest without moving its clock. */
async function settle() {
  await yieldToBrowser();
  let rounds = 0;
  while (world.stirred || world.work.some((work) => work.done)) {
    await awaitQuiet();
    if (rounds >= roundsAllowed && world.work.some((work) => work.done)) {
      roundsAllowed = ROUNDS_WHEN_ENDLESS;
      return;
    }
    const finished = takeFinishedWork();
    if (!finished.length) break;
    if (finished.some((work) => !work.partial)) rounds++;
    for (const { deliveries } of finished) {
      for (const delivery of deliveries) await runTask(delivery);
    }
    world.stirred = true;
    await yieldToBrowser();
  }
  roundsAllowed = ROUNDS_AT_FIRST;
}
