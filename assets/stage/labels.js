// Names on the nodes: inside the disc if short, else beside it wherever there is room.

import { lightness } from "./colours.js";
import { clamp } from "./dom.js";

const MOST_LABELS = 130;
const LONGEST = 22;

export function paintLabels(context, view, theme) {
  const { points, radius, box, scene } = view;
  if (radius < 5 || box.width < 240) return;
  const visible = [];
  for (let node = 0; node < view.count && visible.length <= MOST_LABELS; node++) {
    if (view.contains(points[2 * node], points[2 * node + 1])) visible.push(node);
  }
  if (visible.length > MOST_LABELS) return;
  const inside = visible.every((node) => scene.names[node].length <= 3);
  if (inside ? radius < 8 : box.width < 340) return; // in a small panel, long names would hide the colours
  const size = inside ? clamp(radius * 1.1, 10, 1.5 * theme.size) : clamp(radius * 1.3, 0.87 * theme.size, 1.33 * theme.size);
  const font = `600 ${size}px ${theme.font}`;
  Object.assign(context, { font, textAlign: "center", textBaseline: "middle", lineJoin: "round" });
  (inside ? paintInside : paintBeside)(context, view, visible, theme, size);
}

function paintInside(context, { points, radius, scale, colours, scene }, visible) {
  const covers = (top, node) =>
    top > node && Math.hypot(points[2 * top] - points[2 * node], points[2 * top + 1] - points[2 * node + 1]) < 1.4 * radius;
  for (const node of visible) {
    if (visible.some((top) => covers(top, node))) continue;
    context.fillStyle = lightness(scale.colours[colours[node]]) > 135 ? "#111" : "#fff";
    context.fillText(scene.names[node], points[2 * node], points[2 * node + 1] + 1, 1.8 * radius);
  }
}

function paintBeside(context, { points, radius, box, scene }, visible, theme, size) {
  const degrees = new Uint32Array(scene.names.length);
  for (const node of scene.edges) degrees[node]++;
  const placed = [];
  Object.assign(context, { fillStyle: theme.ink, strokeStyle: theme.paper, lineWidth: 3.5 });
  for (const node of visible.sort((a, b) => degrees[b] - degrees[a])) {
    const name = scene.names[node];
    const text = name.length > LONGEST ? `${name.slice(0, LONGEST - 1)}…` : name;
    const half = context.measureText(text).width / 2 + 3;
    const x = clamp(points[2 * node], box.x + half, box.x + box.width - half);
    const y = [1, -1]
      .map((side) => points[2 * node + 1] + side * (radius + 0.65 * size))
      .filter((row) => row > box.y + size / 2 && row < box.y + box.height - size / 2)
      .find((row) => placed.every((other) => Math.abs(other.x - x) > other.half + half || Math.abs(other.y - row) > size));
    if (y === undefined) continue;
    placed.push({ x, y, half });
    context.strokeText(text, x, y);
    context.fillText(text, x, y);
  }
}
