// The editor's buttons, and the fields for the current tool or selection.

import { element, iconButton } from "./dom.js";
import { edgeKey } from "./drawing.js";
import { TOOLS } from "./tools.js";

const button = (text, onclick, title = "") => element("button", { type: "button", onclick, title }, text);

export class Toolbar {
  constructor(editor) {
    this.editor = editor;
    this.tools = Object.entries(TOOLS).map(([key, { name }], at) =>
      [key, button(name, () => editor.useTool(key), `${name} (key ${at + 1})`)]);
    this.undo = iconButton("undo", "Undo", () => editor.travel("undo"));
    this.redo = iconButton("redo", "Redo", () => editor.travel("redo"));
    this.node = element("div", { className: "toolbar", role: "toolbar" },
      element("span", { className: "tools" }, ...this.tools.map(([, each]) => each)), this.undo, this.redo,
      button("Tidy", () => editor.send("tidy", null), "Lay the graph out afresh"));
    this.fields = element("div", { className: "fields" });
  }

  refresh() {
    const { editor } = this;
    for (const [key, each] of this.tools) each.ariaPressed = String(key === editor.toolName);
    this.undo.disabled = !editor.drawing.past.length;
    this.redo.disabled = !editor.drawing.future.length;
    const typing = this.fields.querySelector("input:focus");
    const shown = JSON.stringify([editor.toolName, [...editor.nodes], [...editor.edges], editor.warning]);
    if (this.busy || (typing && shown === this.shown)) return;
    this.shown = shown;
    this.busy = true; // Removing a field that has the focus makes it report, which comes back here.
    this.fields.replaceChildren(...this.currentFields());
    this.busy = false;
  }

  currentFields() {
    const { editor } = this;
    const hint = element("span", { className: "hint" }, TOOLS[editor.toolName].hint);
    if (editor.warning) return [element("span", { className: "warning", role: "alert" }, editor.warning)];
    if (editor.toolName === "label") return this.classFields();
    if (editor.toolName === "signal") {
      const set = (input) => Object.assign(editor.ink, { signal: input.value === "" ? null : input.valueAsNumber });
      return [this.field("Value", { type: "number", step: "any", value: editor.ink.signal ?? "" }, set), hint];
    }
    return editor.nodes.size || editor.edges.size ? this.selectionFields() : [hint];
  }

  classFields() {
    const { editor } = this;
    const choose = (label) => {
      editor.ink.label = label;
      editor.refresh();
    };
    const swatches = [...editor.classes, ""].map((name, code) => {
      const dot = element("i", { className: "swatch" });
      dot.style.background = (name && editor.palette.classes[code % editor.palette.classes.length]) || "#9aa0a8";
      const swatch = button(name || "none", () => choose(name));
      swatch.prepend(dot);
      swatch.ariaPressed = String(name === editor.ink.label);
      return swatch;
    });
    const add = (input) => {
      const name = input.value.trim();
      if (name && !editor.classes.includes(name)) editor.classes.push(name);
      if (name) choose(name);
    };
    return [...swatches, this.field("New", { maxLength: 100, size: 6 }, add)];
  }

  selectionFields() {
    const { editor, editor: { drawing } } = this;
    const [nodes, edges] = [new Set(editor.nodes), new Set(editor.edges)];
    const fields = [];
    if (nodes.size === 1) {
      const node = drawing.state.nodes.find(({ id }) => nodes.has(id));
      fields.push(this.field("Name", { value: node.name, maxLength: 200 }, (input) => {
        drawing.changeNodes(nodes, { name: input.value.trim() || node.id });
        editor.commit();
      }));
    } else if (nodes.size) {
      fields.push(element("span", {}, `${nodes.size} nodes`), button("Connect", () => editor.connectSelection()));
    }
    if (edges.size) {
      const { weight } = drawing.state.edges.find((edge) => edges.has(edgeKey(edge)));
      fields.push(this.field("Weight", { type: "number", step: "any", min: 0, value: weight }, (input) => {
        if (!(input.valueAsNumber > 0)) return editor.warn("A weight must be a number above 0. The edge keeps its weight.");
        drawing.setWeights(edges, input.valueAsNumber);
        editor.commit();
      }));
    }
    const hint = editor.toolName === "draw" && nodes.size === 1 ? "Click another node to connect." : "";
    return [...fields, button("Delete", () => editor.removeSelection()), element("span", { className: "hint" }, hint)];
  }

  field(label, properties, change) {
    const input = element("input", {
      ...properties,
      onchange: () => change(input),
      onkeydown: (event) => {
        event.stopPropagation(); // Streamlit has shortcuts on bare letters, and cannot see that this is a field.
        if (event.key === "Escape") input.value = properties.value ?? "";
        if (event.key === "Enter" || event.key === "Escape") this.editor.stage.canvas.focus();
      },
    });
    return element("label", {}, label, input);
  }

  focusField() {
    const input = this.fields.querySelector("input");
    input?.focus();
    input?.select();
  }
}
