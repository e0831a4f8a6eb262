// Joins a stage to Streamlit, which calls `render` again whenever the data or the theme changes.

import { Editor } from "./editor.js";
import { decode } from "./scene.js";
import { Stage } from "./stage.js";

const LOG_LENGTH = 64;

function mount(parent) {
  const host = { log: [] };
  // Streamlit keeps only a component's latest value, so quick clicks travel as a numbered log.
  host.send = (type, value) => {
    const serial = Math.max(Date.now(), (host.log.at(-1)?.serial ?? 0) + 1);
    const kept = host.log.filter((event) => type !== "drawing" || event.type !== type);
    host.log = [...kept.slice(-LOG_LENGTH), { serial, type, value }];
    host.setStateValue("events", host.log);
  };
  host.stage = new Stage(parent, (type, value) => {
    if (type === "moment") dispatchEvent(new CustomEvent("gcncore-moment", { detail: { key: host.key, moment: value } }));
    else if (host.clicks.includes(type)) host.send(type, value);
  });
  host.seek = ({ detail }) => detail.key === host.key && host.stage.transport.seek(detail.frame);
  host.announce = () => host.stage.redraw();
  host.play = () => host.stage.transport.toggle();
  addEventListener("gcncore-play", host.play);
  addEventListener("gcncore-seek", host.seek);
  addEventListener("gcncore-chart", host.announce);
  return host;
}

export function render({ data, parentElement, setStateValue }) {
  const host = (parentElement.stageHost ??= mount(parentElement));
  const scene = decode(data);
  Object.assign(host, { setStateValue, key: scene.key, clicks: scene.clicks });
  host.stage.node.style.setProperty("--share", scene.share);
  if (scene.editing) (host.editor ??= new Editor(host.stage, host.send)).receive(scene);
  else host.stage.show(scene);
  // Streamlit also cleans up after a call that a newer one has overtaken, when the stage must stay.
  return () => setTimeout(() => {
    if (parentElement.isConnected) return;
    removeEventListener("gcncore-play", host.play);
    removeEventListener("gcncore-seek", host.seek);
    removeEventListener("gcncore-chart", host.announce);
    host.stage.dispose();
  });
}
