// Keeps a value in the browser, and hands it back when the server has forgotten it, as after a reload.

const offered = new Set();

export function render({ data: { name, owner, value, lasting, restored }, setStateValue }) {
  const key = `gcncore.${name}`;
  const ofTab = sessionStorage.getItem(key);
  const kept = JSON.parse(ofTab ?? localStorage.getItem(key));
  if (kept && kept.owner !== owner && !restored) {
    if (!offered.has(owner + key)) setStateValue("kept", { value: kept.value, ofTab: ofTab !== null, owner });
    offered.add(owner + key);
    return;
  }
  if (value === null) sessionStorage.removeItem(key);
  else for (const storage of lasting ? [sessionStorage, localStorage] : [sessionStorage]) storage.setItem(key, JSON.stringify({ owner, value }));
}
