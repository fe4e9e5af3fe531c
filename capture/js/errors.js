// The browser keeps quiet about an uncaught exception if the page's handler
// cancels its event, as crash reporters do. The game is broken all the same.

/** @type {any[]} */
const errorEvents = [];

/** @param {Event} event */
function noteError(event) {
  world.announce();
  if ('message' in event || 'reason' in event) errorEvents.push(event);
}
intercept(scope, 'error unhandledrejection', noteError);

hook({
  yield() {
    for (const { defaultPrevented, error, reason, message } of errorEvents.splice(0)) {
      const thrown = error ?? reason;
      // The browser's word of a worker's exception may come frames late.
      const untold = defaultPrevented || (!inDocument && error !== undefined);
      // An event without an exception is a remark of the browser's, such as that an observer looped.
      if (untold && (thrown !== undefined || /^Uncaught/.test(message))) world.report({ exception: String(thrown?.stack ?? thrown ?? message) });
    }
  },
});
