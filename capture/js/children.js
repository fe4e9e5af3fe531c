// Workers and frames from other origins. Orders travel on the channel that the
// game's own messages use, so that neither can overtake the other.

/**
 * @typedef {object} Child
 * @property {(message: object) => void} post
 * @property {() => boolean} alive
 * @property {number} order
 * @property {number} due When it next has something to do in a frame.
 * @property {number} toldNow The time that it last heard.
 * @property {number} messagesUnderWay
 * @property {boolean} stirred
 * @property {boolean} ticks Whether it has yet to play the current frame.
 * @property {boolean} blocked Whether it is waiting on shared memory.
 * @property {Work} [reply]
 */

/** @type {((message: object) => void) | undefined} */
let postToParent;

/** @param {object} news */
function tellParent(news) {
  postToParent?.({ [KEY]: news });
}

/**
 * @param {Child['post']} post
 * @param {Child['alive']} isAlive
 * @param {number} order
 * @returns {Child}
 */
function addChild(post, isAlive, order) {
  const child = { post, alive: isAlive, order, due: 0, toldNow: NaN, messagesUnderWay: 0, stirred: true, ticks: false, blocked: false };
  world.children.push(child);
  world.stirred = true;
  return child;
}

/**
 * @param {Child} child
 * @param {object} [order]
 */
function command(child, order) {
  const { now, frame, frameTime, shotFrame } = world;
  child.toldNow = now;
  child.post({ [KEY]: { clock: { now, frame, frameTime, shotFrame }, ...order } });
}

/**
 * @param {Child} child
 * @param {any} news
 */
function hearChild(child, news) {
  if (news.report) {
    world.spoiled ||= Boolean(news.report.spoiled);
    world.report(news.report);
  }
  if (news.stirred) child.stirred = world.stirred = true;
  if (news.blocked) {
    child.blocked = true;
    uncontrolled('a worker that waits on shared memory, and so runs in real time');
  }
  if (news.closed) child.alive = () => false;
  if (news.rested) Object.assign(child, news.rested, { blocked: false });
  if (child.reply && (news.rested || news.blocked || news.closed)) finishWork(child.reply);
}

/**
 * Has each child that may have something to do come to rest, one at a time.
 * @param {boolean} all
 * @param {object} [order]
 */
async function syncChildren(all, order) {
  for (const child of world.children) {
    if (child.blocked || !child.alive() || !(all || child.stirred || child.ticks)) continue;
    child.reply = { name: `worker or frame ${child.order}`, rank: 0, patience: COMPUTE_PATIENCE_MS, done: false, deliveries: [], alive: () => child.alive() };
    command(child, { rest: true, ticks: child.ticks, ...order });
    // What it does now may start a request.
    world.stirred ||= child.stirred || child.ticks;
    child.stirred = child.ticks = false;
    await awaitWork(child.reply, 0);
  }
  for (const child of world.children.filter((each) => !each.alive())) {
    world.messagesUnderWay += child.messagesUnderWay;
    world.children.splice(world.children.indexOf(child), 1);
  }
}

hook({
  tick() {
    for (const child of world.children) {
      child.ticks = !child.blocked && child.due <= world.frameTime + CLOCK_SLACK;
      world.stirred ||= child.ticks;
    }
  },
});

/** @type {Promise<void>} The orders being carried out, one after another. */
let obeying = Promise.resolve();

let heardParent = false;

/**
 * A frame from another origin runs its first scripts before it can learn the
 * time, so what they began is moved to the present.
 * @param {{now: number, frameTime: number}} clock
 */
function joinClock(clock) {
  const late = clock.now - world.now;
  timeOrigin += late;
  world.epoch -= late;
  for (const timer of world.timers) timer.due += late;
  runHooks('skip', clock.frameTime);
}

/** @param {any} order From the parent. */
function obey({ clock, rest, ticks, hooks, argument }) {
  // A frame's timers move the clock by themselves.
  if (inDocument && !heardParent) joinClock(clock);
  heardParent = true;
  Object.assign(world, clock, { now: ticks ? world.now : Math.max(world.now, clock.now) });
  if (!rest) return;
  obeying = obeying.then(async () => {
    await nextTask();
    if (ticks) await playFrame();
    if (hooks) await runHooksEverywhere(hooks, argument);
    await settle();
    tellParent({ rested: { due: nextDue(), messagesUnderWay: messagesUnderWay() } });
  });
}

/**
 * @param {keyof Hooks} name
 * @param {number} [argument]
 */
async function runHooksEverywhere(name, argument) {
  runHooks(name, argument);
  await syncChildren(true, { hooks: name, argument });
}

/** @type {WeakMap<Worker, Child>} */
const workers = new WeakMap();
let workerCount = 0;

patchConstructor('Worker', (construct, address, options) => {
  // Its name is all that a worker can read before its own script runs.
  const order = ++workerCount;
  const birth = { name: options?.name ?? '', realm: `${realmName}/${order}`, now: world.now, epoch: world.epoch, frame: world.frame };
  const worker = construct(address, { ...options, name: JSON.stringify(birth) });
  const child = addChild((message) => postToWorker.call(worker, message), alive, order);
  workers.set(worker, child);
  intercept(worker, 'message', (event) => {
    if (!event.data?.[KEY]) return holdMessage(event, worker, order);
    event.stopImmediatePropagation();
    hearChild(child, event.data[KEY]);
  });
  // A plain event, with no message, means that its script did not load.
  intercept(worker, 'error', (event) => ('message' in event ? noteError(event) : hearChild(child, { closed: true })));
  return worker;
});

const postToWorker = scope.Worker?.prototype.postMessage;
patch(scope.Worker?.prototype, 'postMessage', (native) => function (...args) {
  const child = workers.get(this);
  if (child && child.toldNow !== world.now) command(child);
  releasePorts(args[1]);
  native.apply(this, args);
  if (child) child.stirred = world.stirred = true;
});
after(scope.Worker?.prototype, 'terminate', (worker) => {
  const child = workers.get(worker);
  if (child) hearChild(child, { closed: true });
});
