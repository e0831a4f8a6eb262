// Keeps values in the browser, and hands them back when the server has forgotten them, as after a reload.

const offered = new Set();

export function render(given) {
  try {
    keep(given);
  } catch (error) {
    // A browser may forbid storage or have none left. The app then works without it.
    if (!["SecurityError", "QuotaExceededError"].includes(error.name)) throw error;
  }
}

function keep({ data, setStateValue }) {
  const { values, owner, lasting, restored } = JSON.parse(new TextDecoder().decode(data));
  const kept = {};
  for (const name of restored ? [] : Object.keys(values)) {
    const ofTab = sessionStorage.getItem(`gcncore.${name}`);
    const found = JSON.parse(ofTab ?? localStorage.getItem(`gcncore.${name}`));
    if (found && found.owner !== owner) kept[name] = { value: found.value, ofTab: ofTab !== null, owner };
  }
  if (Object.keys(kept).length) {
    if (!offered.has(owner + lasting)) setStateValue("kept", kept);
    offered.add(owner + lasting);
    return;
  }
  for (const [name, value] of Object.entries(values)) {
    const [key, text] = [`gcncore.${name}`, JSON.stringify({ owner, value })];
    if (value === null) sessionStorage.removeItem(key);
    else if (sessionStorage.getItem(key) !== text) for (const storage of lasting ? [sessionStorage, localStorage] : [sessionStorage]) storage.setItem(key, text);
  }
}
