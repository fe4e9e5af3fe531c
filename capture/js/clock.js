// Every way of reading the time.

/** When this realm's performance.now() is 0. A worker learns it at birth. */
let timeOrigin = world.now;

// A task that keeps reading the clock is waiting for it, so the clock creeps.
// It creeps by half a frame for a loop with a time budget, rests while a game
// might only be asking once per sprite, and then runs.
const FREE_READS = 1000;
const CREEPING_READS = 5000;
const RESTING_READS = 50000;

function readClock() {
  const reads = ++world.clockReads;
  if (reads > RESTING_READS) world.now += 0.125;
  else if (reads > FREE_READS && reads <= CREEPING_READS) world.now += 1 / 480;
  return world.now;
}

const readDate = () => Math.floor(world.epoch + readClock());
const RealDate = Date;
const realDateNow = Date.now;

scope.Date = new Proxy(RealDate, {
  apply: () => new RealDate(readDate()).toString(),
  construct: (native, args, subclass) => Reflect.construct(native, args.length ? args : [readDate()], subclass),
});
RealDate.prototype.constructor = scope.Date;
patch(RealDate, 'now', () => () => readDate());

patchProperty(Intl.DateTimeFormat.prototype, 'format', {
  get(_, native) {
    const format = native();
    return (date = readDate()) => format(date);
  },
});
patch(Intl.DateTimeFormat.prototype, 'formatToParts', (native) => function (date = readDate()) {
  return native.call(this, date);
});

if (scope.Temporal) {
  const { Now, Instant } = scope.Temporal;
  Now.instant = () => Instant.fromEpochMilliseconds(readDate());
  Now.zonedDateTimeISO = (zone = Now.timeZoneId()) => Now.instant().toZonedDateTimeISO(zone);
  for (const kind of ['DateTime', 'Date', 'Time']) {
    Now[`plain${kind}ISO`] = (/** @type {unknown} */ zone) => Now.zonedDateTimeISO(zone)[`toPlain${kind}`]();
  }
}

patch(Performance.prototype, 'now', () => () => readClock() - timeOrigin);
patchProperty(Performance.prototype, 'timeOrigin', { get: () => world.epoch + timeOrigin });
patchProperty(Performance.prototype, 'memory', {
  get: () => ({ usedJSHeapSize: 2 ** 25, totalJSHeapSize: 2 ** 26, jsHeapSizeLimit: 2 ** 32 }),
});
for (const name of Object.keys(scope.PerformanceTiming?.prototype ?? {})) {
  if (name !== 'toJSON') patchProperty(scope.PerformanceTiming.prototype, name, { get: () => Math.floor(performance.timeOrigin) });
}
patch(Performance.prototype, 'mark', (native) => function (name, options) {
  return native.call(this, name, { startTime: world.now - timeOrigin, ...options });
});
patch(Performance.prototype, 'measure', (native) => function (name, from, to) {
  const span = typeof from === 'object' ? { ...from } : { start: from, end: to };
  if (span.end === undefined && (span.start === undefined || span.duration === undefined)) span.end = world.now - timeOrigin;
  return native.call(this, name, span);
});
// What the browser timed by itself, such as a load, took no time.
for (const kind of ['PerformanceEntry', 'PerformanceResourceTiming', 'PerformanceNavigationTiming']) {
  for (const name of Object.keys(scope[kind]?.prototype ?? {})) {
    if (!/^(startTime|duration|dom[IC].*)$|(Start|End)$/.test(name)) continue;
    patchProperty(scope[kind].prototype, name, {
      get: (entry, native) => (entry.entryType === 'mark' || entry.entryType === 'measure' ? native() : 0),
    });
  }
}
patch(PerformanceObserver.prototype, 'observe', () => () => {});

/** @type {WeakMap<Event, number>} */
const eventTimes = new WeakMap();
patchProperty(Event.prototype, 'timeStamp', {
  get(event) {
    if (!eventTimes.has(event)) eventTimes.set(event, world.now - timeOrigin);
    return eventTimes.get(event);
  },
});

patchConstructor('File', (construct, parts, name, options) => construct(parts, name, { lastModified: readDate(), ...options }));

if (inDocument) {
  patchProperty(Document.prototype, 'lastModified', { get: () => new RealDate(world.epoch).toLocaleString('en-US', { hourCycle: 'h23' }).replace(',', '') });
  // The cookie jar keeps real time, by which the page's dates are long past.
  patchProperty(Document.prototype, 'cookie', {
    set: (_, cookie, native) => native(String(cookie).replace(/;\s*expires=([^;]*)/i, (attribute, date) => {
      const lifetime = RealDate.parse(date) - (world.epoch + world.now);
      if (Number.isNaN(lifetime)) return attribute;
      return `; expires=${new RealDate(lifetime > 0 ? realDateNow() + lifetime + 3.6e6 : 0).toUTCString()}`;
    })),
  });
}
