// The document: what it loads, and when a change to it may start a load.

let dom = nativeView(document, documentPrototype);

/** @type {(() => void)[]} Run for each document: a new frame's window outlives its first. */
const documentSetups = [];
api.adoptDocument = () => documentSetups.forEach((setUp) => setUp());

/** @param {HTMLImageElement} image */
const watchImage = (image) => watch(image, 'load error', (event) => holdForWork(event, true, { rank: RANK.element }));
watchFirst(HTMLImageElement.prototype, watchImage);

/** @param {HTMLImageElement} image */
function awaitImage(image) {
  if (!image.ownerDocument.defaultView || image.loading === 'lazy') return;
  watchImage(image);
  beginWorkOn(image, requestName(image.src), { rank: RANK.element, over: () => image.complete });
}

for (const name of ['src', 'srcset']) {
  patchProperty(HTMLImageElement.prototype, name, {
    set(image, value, native) {
      native(value);
      awaitImage(image);
    },
  });
}
after(HTMLImageElement.prototype, 'setAttribute', (image, _, name) => /^src(set)?$/i.test(name) && awaitImage(image));

patchProperty(Object.getPrototypeOf(dom.fonts), 'ready', { get: (_, native) => inTurn('loading fonts', native()) });

/** Whether the document has changed since the browser's last turn. */
let documentChanged = true;
let textChanged = false;
let fontsLoading = false;

/** @param {MutationRecord[]} records */
function noteMutations(records) {
  for (const { attributeName, target, addedNodes } of records) {
    // Games move elements and rewrite scores all the time, which loads a font at most.
    const element = /** @type {HTMLElement} */ (target);
    if (attributeName === 'style') documentChanged ||= Boolean(element.style?.backgroundImage);
    else if (attributeName || element.localName === 'style' || [...addedNodes].some((node) => node.nodeType === 1)) documentChanged = true;
    else textChanged = true;
  }
}

// Whether a script's change of style is a transition depends on whether the
// browser rendered before it, so while loading, styles are always worked out.
function flushStyles() {
  const sheets = /** @type {NodeListOf<HTMLLinkElement>} */ (dom.querySelectorAll('link[rel~="stylesheet" i]'));
  if ([...sheets].every((link) => link.sheet)) dom.getAnimations();
}

const mutations = new MutationObserver((records) => {
  noteMutations(records);
  if (dom.readyState !== 'complete') flushStyles();
});

/** @param {Node} root */
const observeMutations = (root) => mutations.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });

/** @type {Set<WeakRef<ShadowRoot>>} */
const shadowRoots = new Set();
after(Element.prototype, 'attachShadow', (_, root) => {
  shadowRoots.add(new WeakRef(root));
  observeMutations(root);
});

function allRoots() {
  for (const root of shadowRoots) if (!root.deref()) shadowRoots.delete(root);
  return [dom, ...[...shadowRoots].flatMap((root) => root.deref() ?? [])];
}

/** @param {string} selector */
const queryEverywhere = (selector) => allRoots().flatMap((root) => [...root.querySelectorAll(selector)]);

/** @type {(() => void)[]} Run after the document has changed. */
const changeListeners = [];

documentSetups.push(() => {
  dom = nativeView(document, documentPrototype);
  observeMutations(document);
  intercept(document, 'load error', (event) => {
    // A script's load event has to follow the script at once, as module loaders rely on.
    if (!['img', 'link', 'image'].includes(event.target.localName)) return;
    if (event.target.localName === 'link') flushStyles();
    holdForWork(event, true, { rank: RANK.markup, node: event.target });
  });
  if (dom.readyState === 'complete') return;
  const loading = beginWork('loading the page', { rank: RANK.windowLoad, patience: NETWORK_PATIENCE_MS, over: () => dom.readyState === 'complete' });
  // A frame's load event is not held: its parent hears of it at once, and expects it to be past.
  intercept(scope, 'load', (event) => loading.done || finishWork(loading, parent === scope ? holdEvent(event, scope) : undefined));
});

hook({
  yield() {
    noteMutations(mutations.takeRecords());
    // Fonts and backgrounds are requested only by layout.
    if (documentChanged || (textChanged && dom.fonts.size)) dom.documentElement?.getBoundingClientRect();
    if (documentChanged) {
      world.stirred = true;
      for (const listener of changeListeners) listener();
    }
    documentChanged = textChanged = false;
    if (dom.fonts.status === 'loading' && !fontsLoading) {
      fontsLoading = true;
      const loads = [...dom.fonts].filter((face) => face.status === 'loading').map((face) => face.loaded);
      if (loads.length) inTurn('loading fonts', Promise.allSettled(loads), { patience: NETWORK_PATIENCE_MS }).then(() => { fontsLoading = false; });
      else fontsLoading = false;
      // The set reports that it is done only after a rendering.
      world.wantsRendering ||= !loads.length && dom.readyState === 'complete';
    }
  },
});
