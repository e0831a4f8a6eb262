// A response drawn by hand: gains at evenly spaced eigenvalues, set by mouse, touch or keyboard.

const MARGIN = { left: 58, right: 14, top: 30, bottom: 46 };
const SEND_MS = 120;
const KEY_STEP = 0.05;

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const written = (value) => String(Number(value.toPrecision(3))).replace("-", "−");

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/** Round numbers from 0 to `end`, five or so. */
function ticks(end) {
  const power = 10 ** Math.floor(Math.log10(end / 5));
  const step = power * [1, 2, 5, 10].find((factor) => end / (factor * power) <= 6);
  return Array.from({ length: Math.floor(end / step) + 1 }, (_, at) => at * step);
}

class Curve {
  knot = 0;
  serial = 0;
  pen = null;

  constructor(parent) {
    this.picture = shape("svg", { "aria-hidden": true });
    this.node = Object.assign(document.createElement("div"), {
      className: "curve", tabIndex: 0, role: "slider", ariaOrientation: "vertical",
      ariaLabel: "Response curve. Left and right choose an eigenvalue; up and down set its gain.",
      onpointerdown: (event) => this.press(event),
      onpointermove: (event) => event.pointerId === this.pen?.id && this.stroke(event),
      onlostpointercapture: () => this.lift(),
      onkeydown: (event) => this.key(event),
    });
    this.node.append(this.picture);
    parent.append(this.node);
    this.observer = new ResizeObserver(() => this.draw());
    this.observer.observe(this.node);
  }

  /** The server's gains are taken only once it has heard every stroke, so a late answer undoes nothing. */
  receive(data) {
    this.data = data;
    if (!this.pen && !this.timer && data.heard >= this.serial) this.gains = [...data.gains];
    this.node.style.setProperty("--share", data.share);
    this.draw();
  }

  get box() {
    const { left, right, top, bottom } = MARGIN;
    return { left, top, width: this.node.clientWidth - left - right, height: this.node.clientHeight - top - bottom };
  }

  press(event) {
    if (event.button || this.pen) return;
    this.node.setPointerCapture(event.pointerId);
    this.pen = { id: event.pointerId };
    this.stroke(event);
  }

  /** A quick hand skips knots, which are set along the line from its last point. */
  stroke(event) {
    const [{ left, top, width, height }, { low, high }] = [this.box, this.data];
    const { x, y } = this.node.getBoundingClientRect();
    const knot = Math.round(clamp((event.clientX - x - left) / width, 0, 1) * (this.gains.length - 1));
    const gain = high - ((event.clientY - y - top) / height) * (high - low);
    const { knot: from = knot, gain: before = gain } = this.pen;
    for (let at = Math.min(from, knot); at <= Math.max(from, knot); at++) {
      this.set(at, from === knot ? gain : before + ((gain - before) * (at - from)) / (knot - from));
    }
    Object.assign(this.pen, { knot, gain });
    this.knot = knot;
    this.draw();
  }

  lift() {
    this.pen = null;
    if (this.timer) this.send();
  }

  key(event) {
    const last = this.gains.length - 1;
    const gain = this.gains[this.knot];
    const target = { ArrowLeft: this.knot - 1, ArrowRight: this.knot + 1, Home: 0, End: last }[event.key];
    const height = {
      ArrowUp: gain + KEY_STEP, ArrowDown: gain - KEY_STEP, PageUp: gain + 5 * KEY_STEP, PageDown: gain - 5 * KEY_STEP, 0: 0, 1: 1,
    }[event.key];
    if ((target ?? height) === undefined || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    const from = this.knot;
    this.knot = clamp(target ?? from, 0, last);
    if (height !== undefined) this.set(from, height);
    else if (event.shiftKey) for (let at = Math.min(from, this.knot); at <= Math.max(from, this.knot); at++) this.set(at, gain);
    this.draw();
  }

  /** Gains are kept to two decimals, and 0 and 1 attract, so that a band can be dropped or kept whole. */
  set(knot, gain) {
    const snapped = [0, 1].find((level) => Math.abs(gain - level) < 0.03) ?? Math.round(100 * gain) / 100;
    this.gains[knot] = clamp(snapped, this.data.low, this.data.high);
    this.timer ??= setTimeout(() => this.send(), SEND_MS);
  }

  send() {
    clearTimeout(this.timer);
    this.timer = null;
    this.serial = Math.max(Date.now(), this.serial + 1);
    this.setStateValue("stroke", { serial: this.serial, gains: [...this.gains] });
  }

  gainAt(share) {
    const place = clamp(share, 0, 1) * (this.gains.length - 1);
    const [before, after] = [Math.floor(place), Math.ceil(place)];
    return this.gains[before] + (this.gains[after] - this.gains[before]) * (place - before);
  }

  draw() {
    const { left, top, width, height } = this.box;
    if (!this.gains || width <= 0) return;
    const { low, high, largest, eigenvalues } = this.data;
    const x = (share) => left + share * width;
    const y = (gain) => top + ((high - gain) / (high - low)) * height;
    const label = (words, at, level, anchor, more) => shape("text", { x: at, y: level, "text-anchor": anchor, ...more }, words);
    const dot = (share, r, kind) => shape("circle", { cx: x(share), cy: y(this.gainAt(share)), r, class: kind });
    const levels = Array.from({ length: 2 * (high - low) + 1 }, (_, at) => low + at / 2);
    const [last, bottom] = [this.gains.length - 1, top + height];
    const reading = `g(${written((largest * this.knot) / last)}) = ${written(this.gains[this.knot])}`;
    this.picture.replaceChildren(
      ...levels.flatMap((gain) => [
        shape("path", { d: `M${left},${y(gain)}h${width}`, class: gain ? "grid" : "zero" }),
        label(written(gain), left - 5, y(gain) + 5, "end"),
      ]),
      ...ticks(largest).flatMap((value) => [
        shape("path", { d: `M${x(value / largest)},${top}v${height}`, class: "grid" }),
        label(written(value), x(value / largest), bottom + 18, "middle"),
      ]),
      label("eigenvalue λ", x(0.5), bottom + 39, "middle"),
      label("gain g(λ)", -(top + height / 2), 16, "middle", { transform: "rotate(-90)" }),
      label("✎ Drag here to draw", left, 19, "start", { class: "hint" }),
      label(reading, x(1), 19, "end", { class: "reading" }),
      shape("polyline", { points: this.gains.map((gain, at) => `${x(at / last)},${y(gain)}`).join(" "), class: "line" }),
      ...eigenvalues.map((value) => dot(value / largest, eigenvalues.length > 80 ? 2.5 : 4, "eigenvalue")),
      dot(this.knot / last, 9, "knot"),
    );
    Object.assign(this.node, { ariaValueMin: low, ariaValueMax: high, ariaValueNow: this.gains[this.knot], ariaValueText: reading });
  }
}

export function render({ data, parentElement, setStateValue }) {
  const curve = (parentElement.curve ??= new Curve(parentElement));
  curve.setStateValue = setStateValue;
  curve.receive(data);
  // Streamlit also cleans up after a call that a newer one has overtaken, when the curve must stay.
  return () => setTimeout(() => parentElement.isConnected || curve.observer.disconnect());
}
