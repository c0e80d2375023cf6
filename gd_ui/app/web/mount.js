/** Streamlit runs this with each new message. It loads the scripts once, and hands the entry every message in order. */

/** @type {{folder: string, entry: string, modules: string[], styles: string[]}} */
// @ts-expect-error component.py defines FILES ahead of this code
const { folder, entry, modules, styles } = FILES;

/** Try until it works, each time at a new address: a browser does not ask twice for a module that failed.
 * @template T @param {(address: (name: string) => string) => Promise<T>} attempt */
async function persist(attempt) {
  for (let count = 0; ; count++) {
    try {
      return await attempt((name) => new URL(`${folder}-${count}/${name}`, document.baseURI).href);
    } catch (error) {
      console.error("Descent Lab will try again to load its scripts.", error);
      await new Promise((resume) => setTimeout(resume, Math.min(250 * 2 ** count, 8000)));
    }
  }
}

/** @param {string} tag @param {object} fields */
const add = (tag, fields) =>
  new Promise((onload, onerror) =>
    document.head.append(Object.assign(document.createElement(tag), { ...fields, onload, onerror })),
  );

/** What this tab has loaded, or is loading. @param {string} name @param {Parameters<typeof persist>[0]} attempt */
function once(name, attempt) {
  const tab = /** @type {any} */ (window);
  tab.descentLab ??= {};
  tab.descentLab[name] ??= persist(attempt);
  return tab.descentLab[name];
}

/** @param {any} component */
export default function mount({ parentElement: host, data, setTriggerValue }) {
  host.descentLab ??= {
    loaded: Promise.all([
      once(entry, (address) => import(address(entry))),
      once("player", (address) => Promise.all(modules.map((name) => import(address(name))))),
      ...styles.map((name) => once(name, (address) => add("link", { rel: "stylesheet", href: address(name) }))),
    ]),
    post: (/** @type {object} */ message) => state.trigger("edit", message),
  };
  const state = host.descentLab;
  state.trigger = setTriggerValue;
  state.loaded.then((/** @type {any} */ [main, exports]) => {
    if (host.descentLab !== state) return;
    state.main = main;
    // Plotly takes most of the connection and then a core, so the first picture goes ahead of it.
    const plotly = once("plotly", (address) => add("script", { src: address("plotly.min.js") }));
    main.default({ host, data, post: state.post, player: Object.assign({}, ...exports), plotly });
  });
  return () => {
    if (host.isConnected) return; // Streamlit also calls this for a message that the next one has overtaken
    if (host.descentLab) state.main?.destroy?.(host);
    delete host.descentLab;
  };
}
