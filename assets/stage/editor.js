// The stage's drawing mode: selection, keyboard, and the drawing as a scene.

import { fitScale } from "./camera.js";
import { clamp } from "./dom.js";
import { alike, Drawing, edgeKey, MOST_NODES } from "./drawing.js";
import { strokePairs, traceDisc } from "./paint.js";
import { Toolbar } from "./toolbar.js";
import { TOOLS } from "./tools.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const KEY_STEP = 20; // pixels

const sketches = new Map(); // by origin. They outlive a page switch and the server, so that their histories do
let latest = null;

export class Editor {
  toolName = "draw";
  nodes = new Set(); // the selection: ids, and keys of edges
  edges = new Set();
  ink = { label: "", signal: 1 };

  constructor(stage, send) {
    Object.assign(this, { stage, send });
    this.toolbar = new Toolbar(this);
    stage.node.prepend(this.toolbar.node);
    stage.node.append(this.toolbar.fields);
    stage.node.classList.add("editing");
    stage.tool = this;
  }

  /** Take the server's colours. Its copy of the drawing is taken when it raises the revision, or is another tab's. */
  receive({ editing, palette, panels, description, owner }) {
    const { origin, revision, state, takenIds, classes, ids, base, greeted } = editing;
    Object.assign(this, { palette, description, echo: { panel: panels[0], rows: new Map(ids.map((id, row) => [id, row])) } });
    if (greeted) this.rescue(origin, owner);
    const returned = latest?.origin !== origin || latest.owner !== owner;
    if (latest?.origin !== origin) latest = sketches.get(origin) ?? { origin, revision, drawing: new Drawing(state, takenIds) };
    const replaced = revision > latest.revision || (returned && !latest.drawing.hasBeen(state));
    Object.assign(latest, { base, owner, forShelf: latest.forShelf || greeted });
    latest.unheard &&= !alike(state, latest.drawing.committed);
    if (replaced) {
      sketches.set(origin, Object.assign(latest, { revision }));
      latest.drawing.state = state;
      latest.drawing.commit();
    }
    if (this.drawing !== latest.drawing || replaced) {
      this.drawing = latest.drawing;
      this.classes = [...classes];
      this.ink.label = classes[0];
      this.stage.fit();
    } else this.showDrawing(); // The fields stay: a warning may be showing, or a button half pressed.
    if ((returned || !this.joined) && !alike(state, this.drawing.committed)) this.report();
    this.joined = true;
  }

  /** A server that has forgotten this visit, and has been told of the shelf again, is given the edits that it missed. */
  rescue(shown, owner) {
    const lost = [...sketches.values()].findLast((each) => each.unheard && each.forShelf && each.owner !== owner);
    if (!lost || lost.origin === shown) return;
    lost.owner = owner;
    this.send("drawing", { origin: lost.origin, ...lost.drawing.committed, base: lost.base });
  }

  /** Frame the drawing, with room to add to it. The frame then stays still under the pointer. */
  fit() {
    const { nodes } = this.drawing.state;
    const range = (axis) => {
      const values = nodes.length ? nodes.map((node) => node[axis]) : [0];
      const [low, high] = [Math.min(...values), Math.max(...values)];
      return [(low + high) / 2, (high - low) / 2];
    };
    const [[x, wide], [y, high]] = [range("x"), range("y")];
    const least = 0.6 * Math.max(wide, high) || 1;
    this.frame = { x, y, extents: [Math.max(wide, least) * 1.06, Math.max(high, least) * 1.06] };
    this.refresh();
  }

  colouring() {
    const { nodes } = this.drawing.state;
    if (this.toolName === "signal") {
      const values = Float32Array.from(nodes, (node) => node.signal ?? NaN);
      const limit = Math.max(0, ...nodes.map((node) => Math.abs(node.signal ?? 0))) || 1;
      return { kind: "signed", title: "signal", values, limits: [[-limit, limit]], units: [1] };
    }
    const { panel: { colouring }, rows } = this.echo;
    if (this.toolName !== "label" && colouring) {
      return { ...colouring, values: Float32Array.from(nodes, ({ id }) => colouring.values[rows.get(id)] ?? NaN) };
    }
    const values = Int32Array.from(nodes, (node) => this.classes.indexOf(node.label));
    const used = this.classes.slice(0, values.reduce((most, code) => Math.max(most, code + 1), 0));
    return used.length ? { kind: "classes", title: "class", classes: used, values } : null;
  }

  refresh() {
    this.showDrawing();
    this.toolbar.refresh();
  }

  showDrawing() {
    const { nodes, edges } = (this.shown = this.drawing.state);
    const rows = new Map(nodes.map(({ id }, row) => [id, row]));
    this.nodes = new Set([...this.nodes].filter((id) => rows.has(id)));
    if (this.edges.size) this.edges = new Set(edges.map(edgeKey).filter((key) => this.edges.has(key)));
    const colouring = this.colouring();
    const points = Float64Array.from(nodes.flatMap(({ x, y }) => [x - this.frame.x, y - this.frame.y]));
    const signChanges = this.echo.panel.signChanges && colouring?.title === this.echo.panel.colouring?.title;
    this.stage.show({
      structure: "drawing",
      description: this.description,
      palette: this.palette,
      names: nodes.map((node) => node.name),
      radius: nodes.length <= 60 ? 13 : null,
      edges: Uint32Array.from(edges.flatMap(({ source, target }) => [rows.get(source), rows.get(target)])),
      weights: edges.some((edge) => edge.weight !== 1) ? edges.map((edge) => edge.weight) : null,
      layout: { dimensions: 2, points, extents: [this.frame.extents], guides: [] },
      panels: [{ title: "", colouring, signChanges, marks: [] }],
    }, { glide: false });
    this.stage.canvas.dataset.tool = this.toolName;
  }

  commit() {
    if (this.drawing.commit()) this.report();
    this.refresh();
    this.warning = null;
  }

  report() {
    sketches.set(latest.origin, Object.assign(latest, { unheard: true }));
    this.send("drawing", { origin: latest.origin, ...latest.drawing.committed });
  }

  travel(direction) {
    this.drawing[direction]();
    this.report();
    this.refresh();
  }

  warn(message) {
    this.warning = message;
    this.commit();
  }

  useTool(name) {
    this.toolName = name;
    this.refresh();
  }

  toDrawing(point) {
    const { camera, views: [{ box, track }] } = this.stage;
    const scale = fitScale(track, 0, box) * camera.zoom;
    return {
      x: this.frame.x + (point.x - box.centreX - camera.x) / scale,
      y: this.frame.y - (point.y - box.centreY - camera.y) / scale,
    };
  }

  targetAt(point) {
    const { node, edge } = this.stage.find(point);
    return { node: this.shown.nodes[node], edge: this.shown.edges[edge] };
  }

  addNode(point) {
    const { x, y } = this.toDrawing(point);
    const id = this.drawing.addNode(x, y);
    if (id === null) this.warning = `A drawing holds at most ${MOST_NODES.toLocaleString("en")} nodes.`;
    return id;
  }

  select({ node, edge }, extend) {
    if (!extend) [this.nodes, this.edges] = [new Set(), new Set()];
    if (node && !this.nodes.delete(node.id)) this.nodes.add(node.id);
    if (edge && !this.edges.delete(edgeKey(edge))) this.edges.add(edgeKey(edge));
  }

  /** Join the selected nodes in a chain, in the order of selection. */
  connectSelection() {
    [...this.nodes].forEach((id, at, ids) => at && this.drawing.connect(ids[at - 1], id));
    this.commit();
  }

  removeSelection() {
    this.drawing.remove(this.nodes, this.edges);
    this.commit();
  }

  tap(point) {
    if (point !== this.cursor) this.cursor = null;
    TOOLS[this.toolName].tap(this, this.targetAt(point), point);
  }

  drag(start) {
    this.cursor = null;
    return TOOLS[this.toolName].drag(this, this.targetAt(start), start);
  }

  /** The keyboard has a pointer of its own, which Enter clicks. */
  moveCursor(x, y) {
    const { box } = this.stage.views[0];
    this.cursor = { x: clamp(x, 2, box.width - 2), y: clamp(y, 2, box.height - 2), slack: KEY_STEP / 2 };
    this.stage.hover(this.cursor);
    this.stage.redraw();
  }

  action(event) {
    const [view] = this.stage.views;
    const { x, y } = this.cursor ?? { x: view.box.centreX, y: view.box.centreY };
    const choose = (change) => () => {
      change();
      this.refresh();
    };
    if (event.ctrlKey || event.metaKey) {
      return {
        z: () => this.travel(event.shiftKey ? "redo" : "undo"),
        y: () => this.travel("redo"),
        a: choose(() => (this.nodes = new Set(this.shown.nodes.map((node) => node.id)))),
      }[event.key.toLowerCase()];
    }
    if (event.key in ARROWS) {
      const [dx, dy] = ARROWS[event.key].map((step) => step * KEY_STEP);
      return () => {
        this.moveCursor(x + dx, y + dy);
        if (!event.shiftKey) return;
        const [from, to] = [this.toDrawing({ x, y }), this.toDrawing({ x: x + dx, y: y + dy })];
        this.drawing.changeNodes(this.nodes, (node) => ({ x: node.x + to.x - from.x, y: node.y + to.y - from.y }));
        this.commit();
      };
    }
    const visit = (step) => () => {
      if (!view.count) return;
      this.stage.visitNode(step);
      this.moveCursor(...view.points.subarray(2 * this.stage.hovered.node));
    };
    const press = () => {
      this.moveCursor(x, y);
      this.tap(Object.assign(this.cursor, { shift: event.shiftKey }));
    };
    return {
      ...Object.fromEntries(Object.keys(TOOLS).map((name, at) => [at + 1, () => this.useTool(name)])),
      "]": visit(1),
      "[": visit(-1),
      Enter: press,
      " ": press,
      Delete: () => this.removeSelection(),
      Backspace: () => this.removeSelection(),
      Escape: choose(() => this.select({}, false)),
      F2: () => this.toolbar.focusField(),
      e: () => this.connectSelection(),
    }[event.key];
  }

  paint(context, { points, radius, scene }, theme) {
    Object.assign(context, { strokeStyle: theme.accent, lineWidth: 4 });
    const chosen = this.edges.size ? this.shown.edges.map((edge) => this.edges.has(edgeKey(edge))) : [];
    strokePairs(context, points, scene.edges.filter((_, at) => chosen[at >> 1]));
    context.lineWidth = 2.5;
    context.beginPath();
    this.shown.nodes.forEach(({ id }, node) => this.nodes.has(id) && traceDisc(context, points, node, radius + 4));
    if (this.cursor) traceDisc(context, [this.cursor.x, this.cursor.y], 0, 5);
    const { shape, start, end } = this.band ?? {};
    if (shape === "box") context.rect(start.x, start.y, end.x - start.x, end.y - start.y);
    context.stroke();
    if (shape === "line") strokePairs(context, [start.x, start.y, end.x, end.y], [0, 1]);
  }
}
