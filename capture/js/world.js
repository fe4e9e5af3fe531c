// The state that a page shares with its same-origin frames. A worker or a
// frame from another origin has a world of its own, driven by children.js.

const KEY = '__vdiff';
const FRAME_MS = 1000 / 60;
const NEVER = Number.MAX_SAFE_INTEGER;
const scope = /** @type {any} */ (globalThis);
const inDocument = 'document' in scope;

/** The browser's own functions, taken before anything replaces them. */
const real = {
  setTimeout: setTimeout.bind(scope),
  clearTimeout: clearTimeout.bind(scope),
  requestAnimationFrame: scope.requestAnimationFrame?.bind(scope),
  now: performance.now.bind(performance),
  timeOrigin: performance.timeOrigin,
  reportError: reportError.bind(scope),
  listen: EventTarget.prototype.addEventListener,
  dispatch: EventTarget.prototype.dispatchEvent,
  postToPort: MessagePort.prototype.postMessage,
  fetch: fetch.bind(scope),
  decodeImage: scope.ImageDecoder?.prototype.decode,
};

/**
 * A view of a node as the browser has it. Adapters for mini games put their own
 * properties on the document, and cut the canvas off from its prototypes.
 * @template {object} T
 * @param {T} node
 * @param {object} prototype
 * @returns {T}
 */
const nativeView = (node, prototype) => new Proxy(/** @type {T} */ ({}), {
  get(_, name) {
    const value = Reflect.get(prototype, name, node);
    return typeof value === 'function' ? value.bind(node) : value;
  },
});
const documentPrototype = scope.Document?.prototype;
const elementPrototype = scope.Element?.prototype;
/** @param {Element} element */
const nativeElement = (element) => nativeView(element, elementPrototype);

/**
 * @typedef {object} Hooks
 * @property {() => void} [tick] The clock has reached a new frame.
 * @property {() => void} [yield] The browser is about to get a turn.
 * @property {() => void} [rendered] It has had one, with any rendering asked for.
 * @property {() => void} [look] A shot is about to be taken.
 * @property {() => void} [looked] It has been taken.
 * @property {(frameTime: number) => void} [skip] The clock has jumped, and no time has passed.
 * @property {(seed: number) => void} [reseed]
 */

function newWorld() {
  return {
    now: 0,
    frameTime: 0,
    frame: 0,
    /** When the frame began, by real.now. */
    realFrameTime: 0,
    /** The date at which `now` is 0. */
    epoch: settings.date,
    /** The frame of the next shot, where that is known. */
    shotFrame: NEVER,
    clockReads: 0,
    lastId: 0,
    /** @type {Timer[]} Latest first. */
    timers: [],
    timerDepth: 0,
    /** @type {Map<number, () => void>} */
    animationFrames: new Map(),
    /** @type {Map<number, () => void>} */
    idleCallbacks: new Map(),
    /** @type {Work[]} */
    work: [],
    /** The name of work that has kept the world waiting for a while. */
    stalledOn: '',
    /** @type {Child[]} */
    children: [],
    /** Messages posted to a started port, less those that have arrived. */
    messagesUnderWay: 0,
    /** Something happened that may have started a request. */
    stirred: true,
    /** The page has ways of queueing a task that cannot be watched. */
    queuesTasks: false,
    /** The browser has to render before the next frame. */
    wantsRendering: false,
    /** A skipped draw was read back, so this play is worthless. */
    spoiled: false,
    /** @type {Map<string, Event>} The input events since Go last sent some, by type. */
    input: new Map(),
    /** @type {(Hooks & {alive: () => boolean})[]} */
    hooks: [],
    /** @type {(report: object) => void} Sends news to Go. */
    report: () => {},
    /** @type {() => void} Tells Go the frame, unless it knows. */
    announce: () => {},
    meter: /** @type {Meter | undefined} */ (undefined),
  };
}

/** @returns {ReturnType<typeof newWorld> | undefined} */
function parentsWorld() {
  try {
    return inDocument && parent !== scope ? scope.parent[KEY]?.world : undefined;
  } catch {
    return undefined; // Another origin.
  }
}

const sharedWorld = parentsWorld();
const world = sharedWorld ?? newWorld();

/** What Go calls, and where frames find the world. */
const api = /** @type {Record<string, any>} */ ({ world });
Object.defineProperty(scope, KEY, { value: api });

/** False once this frame has been removed or has navigated. */
function alive() {
  try {
    return !sharedWorld || (!scope.closed && scope.window[KEY] === api);
  } catch {
    return false;
  }
}

/** @param {Hooks} hooks */
function hook(hooks) {
  world.hooks.push({ ...hooks, alive });
}

/**
 * @param {keyof Hooks} name
 * @param {number} [argument]
 */
function runHooks(name, argument = 0) {
  for (const hooks of world.hooks) {
    if (hooks[name] && hooks.alive()) hooks[name](argument);
  }
}

/** @param {string} cause Something in use that may differ between runs. */
function uncontrolled(cause) {
  world.report({ uncontrolled: cause });
}

/** @typedef {(this: any, ...args: any[]) => any} Method */

/**
 * Replaces methods, where this browser has them.
 * @param {any} owner
 * @param {string} names Separated by spaces.
 * @param {(native: Method, name: string) => Method} wrap
 */
function patch(owner, names, wrap) {
  for (const name of names.split(' ')) {
    const native = owner?.[name];
    if (typeof native !== 'function') continue;
    owner[name] = Object.defineProperties(wrap(native, name), { name: { value: name }, length: { value: native.length } });
  }
}

/**
 * Calls `observe` with the result and the arguments of each call.
 * @param {any} owner
 * @param {string} names
 * @param {(target: any, result: any, ...args: any[]) => void} observe
 */
function after(owner, names, observe) {
  patch(owner, names, (native) => function (...args) {
    const result = native.apply(this, args);
    observe(this, result, ...args);
    return result;
  });
}

/**
 * Replaces a getter, a setter or both. Each is handed the one it replaces.
 * @param {any} owner
 * @param {string} name
 * @param {{get?: (target: any, native: () => any) => any, set?: (target: any, value: any, native: (value: any) => void) => void}} accessors
 */
function patchProperty(owner, name, { get, set }) {
  const native = owner && Object.getOwnPropertyDescriptor(owner, name);
  if (!native) return;
  Object.defineProperty(owner, name, {
    configurable: true,
    enumerable: native.enumerable,
    get: get ? /** @this {any} */ function () { return get(this, () => native.get?.call(this)); } : native.get,
    set: set ? /** @this {any} */ function (value) { set(this, value, (v) => native.set?.call(this, v)); } : native.set,
  });
}

/**
 * Replaces a constructor, leaving its prototype and subclasses as they are.
 * @param {string} name
 * @param {(construct: (...args: any[]) => any, ...args: any[]) => any} wrap
 */
function patchConstructor(name, wrap) {
  if (!scope[name]) return;
  scope[name] = new Proxy(scope[name], {
    construct: (native, args, subclass) => wrap((...given) => Reflect.construct(native, given, subclass), ...args),
  });
}

/**
 * Listens ahead of the page's own listeners, to the browser's events only.
 * @param {EventTarget} target
 * @param {string} types Separated by spaces.
 * @param {(event: any) => void} listener
 */
function intercept(target, types, listener) {
  /** @param {Event} event */
  const trustedOnly = (event) => event.isTrusted && listener(event);
  for (const type of types.split(' ')) real.listen.call(target, type, trustedOnly, { capture: true, passive: true });
}

/**
 * Runs the page's code, so that what it throws is an uncaught exception.
 * @param {() => void} callback
 */
function callPage(callback) {
  try {
    if (!alive()) return;
    if (world.meter) world.meter.run(callback);
    else callback();
  } catch (error) {
    world.announce();
    real.reportError(error);
  }
}
