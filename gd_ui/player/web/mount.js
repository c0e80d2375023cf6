/** Streamlit runs this with each new scene. It loads the player once, and hands it every scene in order. */

/** @param {any} component @param {{plotly: string, web: string}} urls relative, so that any path prefix works */
export default function mount({ parentElement: host, data, setTriggerValue }, urls = URLS) {
  const page = /** @type {any} */ (window);
  /** @param {string} url */
  const absolute = (url) => new URL(url, document.baseURI).href;
  /** @param {string} tag @param {object} fields */
  const load = (tag, fields) =>
    new Promise((onload, onerror) => document.head.append(Object.assign(document.createElement(tag), { ...fields, onload, onerror })));
  page.descentLab ??= {
    plotly: load("script", { src: absolute(urls.plotly) }),
    code: Promise.all([
      import(absolute(`${urls.web}/player.js`)),
      import(absolute(`${urls.web}/wire.js`)),
      load("link", { rel: "stylesheet", href: absolute(`${urls.web}/player.css`) }),
    ]),
  };
  const state = (host.descentLab ??= {});
  state.post = (/** @type {object} */ message) => setTriggerValue("edit", message);
  page.descentLab.code.then((/** @type {any[]} */ [{ Player }, { Receiver }]) => {
    if (host.descentLab !== state) return;
    const scene = (state.receiver ??= new Receiver()).read(data);
    if (!scene) return state.post({ resend: true });
    if (state.player) return state.player.show(scene);
    state.player = new Player(host, scene, (/** @type {object} */ message) => state.post(message));
    page.descentLab.plotly.then(() => host.descentLab === state && state.player.begin());
  });
  return () => {
    state.player?.destroy();
    delete host.descentLab;
  };
}
