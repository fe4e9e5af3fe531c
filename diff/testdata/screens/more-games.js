import { box, disc, gradient, line, polygon, random, text } from "./draw.js";

export function cards(c, fault) {
  const felt = c.createRadialGradient(160, 120, 20, 160, 120, fault("vignette", 220, 185));
  felt.addColorStop(0, "#1d7a46");
  felt.addColorStop(1, "#0b3d22");
  box(c, felt, 0, 0, 320, 240);
  ["A", fault("rank", "6", "8"), "Q", "3"].forEach((rank, i) => {
    c.save();
    c.translate(95 + i * 42, 170);
    c.rotate((i - 1.5) * fault("fan", 0.14, 0.16));
    box(c, fault("card-face", "#fffdf5", "#f7f5ed"), -24, -36, 48, 72, fault("corner", 5, 2));
    text(c, i % 2 ? fault("suit-red", "#c22", "#e22") : "#111", "bold 14px serif", rank, -19, -20);
    polygon(c, i % 2 ? "#c22" : "#111", 0, -10, 8, 0, 0, 10, -8, 0);
    c.restore();
  });
  for (let i = 0; i < fault("chip-missing", 5, 4); i++) disc(c, i % 2 ? "#eee" : "#25c", 40, 90 - i * 2.5, 12);
  line(c, fault("line-fainter", "#ffffff60", "#ffffff38"), 1, 80, 100, 160, 112, 240, 100);
  text(c, fault("gold", "#fd5", "#fb5"), "13px sans-serif", fault("separator", "Pot 1,250", "Pot 1.250"), 130, 40);
  text(c, fault("caption", "#9cb", "#bdc"), fault("italic", "10px sans-serif", "italic 10px sans-serif"), "Dealer stands on 17", 115, 60);
  disc(c, fault("status-dot", "#4e4", "#ee4"), 300, 16, 2);
  text(c, "#fff", "12px sans-serif", fault("glyph", "未完成", "末完成"), 10, 228);
}

export function racer(c, fault) {
  box(c, gradient(c, 0, 120, fault("sky", "#f86", "#f96"), "#fdb"), 0, 0, 320, 120);
  disc(c, fault("sun-alpha", "#ffffffa0", "#ffffff88"), 230, 70, 24);
  polygon(c, fault("hills", "#a67", "#a06070"), 0, 120, 50, fault("peak", 80, 82), 110, 105, 170, 88, 260, 120);
  box(c, "#354", 0, 120, 320, 120);
  polygon(c, "#444", 150, 120, 170, 120, 290, 240, 30, 240);
  c.setLineDash([fault("dashes", 8, 9), 6]);
  line(c, "#ee9", 2, 160, 240, 160.5, 122);
  c.setLineDash([]);
  const next = random(5);
  for (let i = 0; i < fault("rain-drop-missing", 30, 29); i++) {
    const [x, y] = [next() * 320, 125 + next() * 100];
    line(c, "#cdf8", 0.8, x, y, x - 3, y + 9);
  }
  box(c, "#d22", fault("car-moved", 180, 181), 196, 44, 22, 6);
  disc(c, fault("brake-light", "#f66", "#fc6"), 188, 208, 2);
  line(c, "#fff", fault("needle-thicker", 1, 2), 30, 40, fault("needle", 44, 45.5), 22);
  c.font = "bold 18px sans-serif";
  c.lineWidth = fault("outline", 3, 1.5);
  c.strokeStyle = "#402";
  c.strokeText("LAP 2/3", 120, 24);
  text(c, "#fff", c.font, "LAP 2/3", 120, 24);
  text(c, "#402", "10px monospace", fault("colon", "01:23.4", "01.23.4"), 268, 16);
}

export function billiards(c, fault) {
  box(c, fault("felt", "#1f7a4d", "#1f7a55"), 0, 0, 320, 240);
  line(c, "#fff", fault("line-thicker", 1, 2), 20, 60.5, 140, 60.5);
  line(c, "#3a9468", fault("faint-line-thicker", 2, 3), 20, 80, 140, 110);
  line(c, "#6b4220", fault("rail-thicker", 8, 9), 0, 220, 320, 220);
  for (let i = 0; i < 5; i++) line(c, "#fff", fault("ticks-thicker", 1, 2), 20.5 + i * 17, 20, 20.5 + i * 17, 23);
  c.filter = fault("chalk-blurred", "none", "blur(1px)");
  box(c, "#49f", 30, 150, 24, 24);
  c.filter = "none";
  c.shadowBlur = 5;
  c.shadowOffsetY = 2;
  const colours = ["#f5c518", "#1e50c8", "#d22", "#63a", "#f80"];
  for (let row = 0; row < 5; row++) {
    for (let i = 0; i <= row; i++) {
      const [x, y] = [230 + (i - row / 2) * 23, 150 - row * 20];
      c.shadowColor = fault("shadows-lighter", "#0008", "#0006");
      disc(c, colours[(row + 2 * i) % 5], x, y, 11);
      c.shadowColor = "#0000";
      disc(c, "#fff", x, y, 5);
    }
  }
}
