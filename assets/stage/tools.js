// What a tap and a drag do with each drawing tool.

import { edgeKey } from "./drawing.js";

/** A tool that acts on whatever the pointer touches. A drag that starts on nothing pans. */
function brush(name, hint, apply) {
  return {
    name,
    hint,
    tap(editor, target) {
      apply(editor, target);
      editor.commit();
    },
    drag(editor, target) {
      if (!target.node && !target.edge) return null;
      apply(editor, target);
      const move = (point, before) => {
        const steps = Math.ceil(Math.hypot(point.x - before.x, point.y - before.y) / 8);
        for (let step = 1; step <= steps; step++) {
          const along = (axis) => before[axis] + ((point[axis] - before[axis]) * step) / steps;
          const state = editor.drawing.state;
          apply(editor, editor.targetAt({ ...point, x: along("x"), y: along("y") }));
          if (editor.drawing.state !== state) editor.refresh();
        }
      };
      editor.refresh();
      return { move, end: () => editor.commit() };
    },
  };
}

const paint = (field) => (editor, { node }) => {
  if (!node) return;
  const ids = editor.nodes.has(node.id) ? editor.nodes : new Set([node.id]);
  editor.drawing.changeNodes(ids, { [field]: editor.ink[field] });
};

function dragNodes(editor, { node }, start) {
  if (!editor.nodes.has(node.id)) editor.select({ node }, false);
  let from = editor.toDrawing(start);
  return {
    move(point) {
      const to = editor.toDrawing(point);
      editor.drawing.changeNodes(editor.nodes, ({ x, y }) => ({ x: x + to.x - from.x, y: y + to.y - from.y }));
      from = to;
      editor.refresh();
    },
    end(point) {
      if (!point) editor.drawing.cancel();
      editor.commit();
    },
  };
}

/** A drag that shows a line or a box from its start, then calls `finish` with its end. */
function stretch(editor, shape, start, finish) {
  return {
    move(point) {
      editor.band = { shape, start, end: point };
      editor.stage.redraw();
    },
    end(point) {
      editor.band = null;
      if (point) finish(point);
      editor.commit();
    },
  };
}

export const TOOLS = {
  draw: {
    name: "Draw",
    hint: "Click to add a node. Drag from one node to another to connect them.",
    tap(editor, target, point) {
      const [chosen] = editor.nodes;
      if (target.node && editor.nodes.size === 1 && !point.shift) {
        editor.drawing.connect(chosen, target.node.id);
        editor.select({}, false);
      } else if (target.node) editor.select(target, point.shift);
      else {
        editor.select({}, false);
        editor.addNode(point);
      }
      editor.commit();
    },
    drag(editor, target, start) {
      if (!target.node) return null;
      if (start.shift) return dragNodes(editor, target, start);
      return stretch(editor, "line", start, (point) => {
        const other = editor.targetAt(point).node?.id ?? editor.addNode(point);
        if (other !== null) editor.drawing.connect(target.node.id, other);
        editor.select({}, false);
      });
    },
  },
  move: {
    name: "Move",
    hint: "Drag nodes to move them. Click a node or an edge to edit it; drag a box to select several.",
    tap(editor, target, point) {
      editor.select(target, point.shift);
      editor.commit();
    },
    drag(editor, target, start) {
      if (target.node) return dragNodes(editor, target, start);
      return stretch(editor, "box", start, (point) => {
        const [a, b] = [start, point].map((corner) => editor.toDrawing(corner));
        const inside = ({ x, y }) => (x - a.x) * (x - b.x) <= 0 && (y - a.y) * (y - b.y) <= 0;
        editor.select({}, start.shift);
        for (const node of editor.drawing.state.nodes.filter(inside)) editor.nodes.add(node.id);
      });
    },
  },
  erase: brush("Erase", "Click a node or an edge to delete it.", (editor, { node, edge }) =>
    editor.drawing.remove(new Set(node ? [node.id] : []), new Set(edge ? [edgeKey(edge)] : []))),
  label: brush("Class", "Click or drag over nodes.", paint("label")),
  signal: brush("Signal", "Click or drag over nodes.", paint("signal")),
};
