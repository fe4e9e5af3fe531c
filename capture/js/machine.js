// What a page can learn of the machine, by which games pick their quality and size.

const navigatorPrototype = Object.getPrototypeOf(navigator);
patchProperty(navigatorPrototype, 'hardwareConcurrency', { get: () => 4 });
patchProperty(navigatorPrototype, 'onLine', { get: () => true });
patchProperty(navigatorPrototype, 'deviceMemory', { get: () => 8 });
for (const [name, value] of Object.entries({ effectiveType: '4g', rtt: 50, downlink: 10 })) {
  patchProperty(scope.NetworkInformation?.prototype, name, { get: () => value });
}

if (inDocument) {
  // The window fills the screen, whatever the size of the browser's own.
  const { screen } = scope;
  patchProperty(scope, 'outerWidth', { get: () => screen.width });
  patchProperty(scope, 'outerHeight', { get: () => screen.height });
  for (const name of ['screenX', 'screenY', 'screenLeft', 'screenTop']) patchProperty(scope, name, { get: () => 0 });

  // A developer's controller would steer the game.
  patch(navigatorPrototype, 'getGamepads', () => () => [null, null, null, null]);
}
