/** Streamlit runs this with each new scene. It loads the player once, and hands it every scene in order. */

// Without this hint, Chromium compiles Plotly's functions as they are called, and the page stands still meanwhile.
const COMPILE_IN_BACKGROUND = "//# allFunctionsCalledOnLoad\n";

/** @param {string} tag @param {object} fields */
const load = (tag, fields) =>
  new Promise((onload, onerror) =>
    document.head.append(Object.assign(document.createElement(tag), { ...fields, onload, onerror })),
  );

/** @param {{plotly: string, web: string, modules: string[]}} files relative, so that any path prefix works */
function fetchAll({ plotly, web, modules }) {
  /** @param {string} name */
  const url = (name) => new URL(`${web}/${name}`, document.baseURI).href;
  const source = fetch(plotly).then((reply) =>
    new Response(reply.body?.pipeThrough(new DecompressionStream("gzip"))).blob(),
  );
  const code = Promise.all([
    ...modules.map((name) => import(url(name))),
    load("link", { rel: "stylesheet", href: url("player.css") }),
  ]);
  return {
    code: code.then((all) => Object.assign({}, ...all.slice(0, -1))),
    // Starting Plotly takes a core, so the first picture goes ahead of it.
    plotly: Promise.all([source, code]).then(([blob]) => {
      const script = new Blob([COMPILE_IN_BACKGROUND, blob], { type: "text/javascript;charset=utf-8" });
      return load("script", { src: URL.createObjectURL(script) });
    }),
  };
}

/** While its server is away, Streamlit locks the page behind a dialog. The player needs no server, so unlock it. */
function keepUsable() {
  const root = /** @type {HTMLElement} */ (document.getElementById("root"));
  const unlock = () => root.inert && document.querySelector("[data-testid=stDialog]") && root.removeAttribute("inert");
  new MutationObserver(unlock).observe(root, { attributeFilter: ["inert"] });
}

/** After a click on one of these, Space should play the run, and not press the button again. @param {MouseEvent} click */
function dropFocus({ detail: byPointer, target }) {
  const button = /** @type {Element} */ (target).closest(".dl-player button, .st-key-present button");
  if (byPointer && button instanceof HTMLElement) button.blur();
}

/** Have the tab keep these through a reload; `tab.js` hands them back.
 * @param {Record<string, unknown>} entries @param {any} state */
function keep(entries, state) {
  for (const [name, value] of Object.entries(entries)) {
    try {
      if (value !== state.kept?.[name]) sessionStorage[`descent-lab 1 ${name}`] = JSON.stringify(value);
    } catch {} // some embedded frames have no storage
  }
  state.kept = entries;
}

/** @param {any} component */
export default function mount({ parentElement: host, data, setTriggerValue }) {
  /** @type {any} */
  const tab = window;
  if (!tab.descentLab) {
    keepUsable();
    document.addEventListener("click", dropFocus, true);
  }
  // @ts-expect-error component.py defines FILES ahead of this code
  tab.descentLab ??= fetchAll(FILES);
  host.descentLab ??= {};
  const [files, state] = [tab.descentLab, host.descentLab];
  state.post = (/** @type {object} */ message) => setTriggerValue("edit", message);
  files.code.then((/** @type {any} */ { Player, Receiver }) => {
    if (host.descentLab !== state) return;
    state.receiver ??= new Receiver();
    const scene = state.receiver.read(data);
    // Of messages that wait for the server, Streamlit keeps only the newest, so this one repeats the last edit.
    if (!scene) return state.post({ ...state.player?.edits.last, resend: true });
    if (state.player) state.player.show(scene);
    else state.player = new Player(host, scene, (/** @type {object} */ message) => state.post(message));
    state.begun ??= files.plotly.then(() => host.descentLab === state && state.player.begin());
    keep(scene.keep ?? {}, state);
  });
  return () => {
    if (host.isConnected) return; // Streamlit also calls this for a scene that the next one has overtaken
    state.player?.destroy();
    delete host.descentLab;
  };
}
