// What Go asks of the top document. Each call leaves the world at rest.

const RealFunction = Function;

/**
 * Waits for a value while work goes on being delivered.
 * @template T
 * @param {T | Promise<T>} value
 * @param {boolean} patient Whether it may depend on work that is not followed.
 * @returns {Promise<T>}
 */
async function settleFor(value, patient) {
  let settled = false;
  const promise = Promise.resolve(value).finally(() => { settled = true; });
  promise.catch(() => {});
  await rest();
  while (patient && !settled) {
    await pause(1);
    await settle();
  }
  if (!settled) throw new Error('its promise waits for a later frame; use until');
  return promise;
}

/** Settles, and makes sure that the network and the children are at rest too. */
async function rest() {
  world.stirred = true;
  for (const child of world.children) child.stirred = true;
  await settle();
}

/** @param {string} code */
const withoutSemicolon = (code) => code.replace(/;\s*$/, '');

/**
 * Other tools take a function where vdiff takes its body, so one is called.
 * @param {string} code
 */
function callIfFunction(code) {
  if (!/^\s*(async\s*)?(function\s*\(|\(\s*\)\s*=>)/.test(code)) return code;
  const bare = withoutSemicolon(code);
  try {
    RealFunction(`(${bare}\n)`);
    return `((value) => (typeof value === 'function' ? value() : value))(${bare}\n)`;
  } catch {
    return code; // Statements, of which the first is a function.
  }
}

/** @param {string} expression */
function compileExpression(expression) {
  const evaluate = RealFunction(`return (${callIfFunction(withoutSemicolon(expression))}\n)`);
  return () => {
    const value = evaluate();
    if (typeof value === 'function') throw new TypeError('this is a function, which is always true; call it, or compare its typeof');
    return value;
  };
}

/** The browser gets a turn this often for tasks that nothing here foresees. */
const FRAMES_BETWEEN_TURNS = 60;

/** Given a turn, the browser may render, which costs more than many frames do. */
function needsTurn() {
  return world.stirred || world.wantsRendering || world.queuesTasks || world.work.length > 0
    || scope.length > 0 || world.frame % FRAMES_BETWEEN_TURNS === 0;
}

/** @param {boolean} last Whether Go takes over after it. */
async function playNextFrame(last) {
  world.frame++;
  // A game that has waited on the clock has missed frames.
  const missed = Math.floor((world.now - world.frameTime + CLOCK_SLACK) / FRAME_MS);
  world.frameTime = (Math.round(world.frameTime / FRAME_MS) + missed + 1) * 1000 / 60;
  world.realFrameTime = real.now();
  if (last || settings.careful || settings.announced || scope.length > 0) world.announce();
  await playFrame();
  runHooks('yield');
  if (world.meter) await world.meter.endFrame();
  world.stirred ||= last || settings.careful;
  if (needsTurn()) await settle();
}

const commands = {
  /** @param {number} frame */
  async arrive(frame) {
    world.frame = frame;
    await rest();
  },

  /**
   * @param {number} lastFrame
   * @param {number} shotFrame
   * @param {string} until
   */
  async play(lastFrame, shotFrame, until) {
    world.shotFrame = shotFrame;
    const condition = until ? compileExpression(until) : undefined;
    let reason = '';
    await nextTask();
    while (!world.spoiled) {
      try {
        const value = condition?.();
        if (value?.then ? await settleFor(value, false) : value) return rest();
        reason = '';
      } catch (error) {
        reason = `: ${error}`; // What it asks about may not exist yet.
      }
      if (world.frame >= lastFrame) break;
      await playNextFrame(world.frame + 1 === lastFrame);
    }
    if (condition && !world.spoiled) throw new Error(`still false at frame ${world.frame}${reason}`);
  },

  /** @param {string} code */
  async run(code) {
    let result;
    code = callIfFunction(code);
    try {
      RealFunction(code);
      result = scope.eval(code);
    } catch (error) {
      if (!(error instanceof SyntaxError && /\bawait\b/.test(code))) throw error;
      result = RealFunction(`return (async () => {${code}\n})()`)();
    }
    // It may go on over later frames, and fail there as any script would.
    let failure;
    let returned = false;
    Promise.resolve(result).catch((error) => (returned ? real.reportError(error) : (failure = error)));
    await rest();
    returned = true;
    if (failure) throw failure;
  },

  /**
   * @param {string} expression
   * @returns {Promise<string>} Why it does not hold, or nothing.
   */
  async expect(expression) {
    const [, left] = /^([^=!<>&|?]+?)\s*(?:[=!]==?|[<>]=?)[^=<>&|?]+$/.exec(expression) ?? [];
    const value = compileExpression(expression)();
    let found = '';
    try {
      if (left && !value) found = `: ${left} is ${JSON.stringify(compileExpression(left)())}`;
    } catch {
      // It was not one comparison after all.
    }
    return await settleFor(value, false) ? '' : `does not hold${found}`;
  },

  /** @param {number} seed */
  seed: (seed) => runHooksEverywhere('reseed', seed),

  /** @param {Area} point */
  locate: locatePoint,

  zoom: () => viewport().scale,

  /** @type {typeof awaitInput} */
  async afterInput(type, clicks) {
    await awaitInput(type, clicks);
    await rest();
  },

  /**
   * @param {number} width
   * @param {number} height
   */
  async resized(width, height) {
    // The new size comes from the browser's process, and its events with a rendering.
    const hasSize = () => Math.abs(viewport().width * viewport().scale - width) + Math.abs(viewport().height * viewport().scale - height) < 2;
    await awaitArrival(hasSize);
    wantRendering();
    await rest();
  },

  /** @param {Parameters<typeof locateShot>[0]} shot */
  async look(shot) {
    if (shot.Of?.Selector) revealInScroller(firstVisible(shot.Of.Selector));
    await runHooksEverywhere('look');
    await settle();
    return locateShot(shot);
  },

  /** @param {string} expression */
  async looked(expression) {
    const inspected = expression ? await settleFor(scope.eval(expression), true) : undefined;
    await runHooksEverywhere('looked');
    return inspected;
  },

  nextTask,

  save: () => settleFor(saveStorage(), true),
};

if (parent === scope) {
  reportTo(scope[`${KEY}Report`]);
  awaitNetwork = () => new Promise((resolve) => {
    api.networkIdle = (/** @type {boolean} */ used, /** @type {boolean} */ loadedScript) => {
      // Importing a module a second time takes a task, and no request.
      world.queuesTasks ||= loadedScript && world.frame > 0;
      resolve(used);
    };
    world.report({ awaitsNetwork: true });
  });
  // Go must hear of a navigation in the frame that begins it.
  scope.navigation?.addEventListener('navigate', () => { world.stirred = true; });
  Object.assign(api, commands);
  startDocument();
}
delete scope[`${KEY}Report`];
seedRandom(settings.seed);
api.adoptDocument();
