// Draws each screen as it should be, with each planted fault, and with each kind of noise,
// and prints the PNGs as JSON, by "screen-scale variant".
// A screen calls fault(name, good, bad), which gives `bad` only while that fault is planted.
import { menu, pixelArt, space, terrain } from "./games.js";
import { chart, dungeon, shop } from "./overlays.js";
import { billiards, cards, racer } from "./more-games.js";
import { webgl } from "./webgl.js";

const screens = { space, pixelArt, terrain, menu, webgl, cards, racer, shop, dungeon, chart, billiards };
const gpuOnly = location.search === "?gpu";
const files = {};

function render(screen, scale, { planted, nudge = [0, 0], rounding = false }) {
  const canvas = document.createElement("canvas");
  canvas.width = 320 * scale;
  canvas.height = 240 * scale;
  const c = canvas.getContext("2d", { willReadFrequently: !gpuOnly });
  const faults = new Set();
  const fault = (name, good, bad) => {
    faults.add(name);
    return name === planted ? bad : good;
  };
  c.scale(scale, scale);
  c.translate(...nudge);
  screen(c, fault);
  if (rounding) {
    const image = c.getImageData(0, 0, canvas.width, canvas.height);
    for (let i = 0; i < image.data.length; i++) {
      if (i % 4 < 3) image.data[i] += ((i * 7 + (i >> 9)) % 3) - 1;
    }
    c.putImageData(image, 0, 0);
  }
  return { png: canvas.toDataURL().split(",")[1], faults };
}

for (const [name, screen] of Object.entries(screens)) {
  for (const scale of [1, 2]) {
    const print = (variant, options) => {
      const { png, faults } = render(screen, scale, options);
      files[`${name}-${scale}x ${variant}`] = png;
      return faults;
    };
    if (gpuOnly) {
      print("noise-gpu-raster", {});
      continue;
    }
    const faults = print("base", {});
    // A fault is hardest to find where it has the fewest pixels.
    for (const planted of scale === 1 ? faults : []) print(`regression-${planted}`, { planted });
    print("noise-nudge", { nudge: [0.02, 0.02] });
    print("noise-nudge-sideways", { nudge: [-0.05, 0] });
    print("noise-rounding", { rounding: true });
  }
}
document.getElementById("out").textContent = JSON.stringify(files);
