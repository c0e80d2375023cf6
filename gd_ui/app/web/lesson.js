/** Shows each scene that the server sends for a lesson, in one player. */

// After a click on the projector's button, Space should play the run, and not press the button again.
document.addEventListener(
  "click",
  ({ detail: byPointer, target }) => {
    const button = /** @type {Element} */ (target).closest(".st-key-present button");
    if (byPointer && button instanceof HTMLElement) button.blur();
  },
  true,
);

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

/** @param {{host: any, data: Uint8Array, post: (message: object) => void, player: any, plotly: Promise<unknown>}} given */
export default function show({ host, data, post, player: { Player, Receiver }, plotly }) {
  const state = host.descentLab;
  state.receiver ??= new Receiver();
  const scene = state.receiver.read(data);
  // Of messages that wait for the server, Streamlit keeps only the newest, so this one repeats the last edit.
  if (!scene) return post({ ...state.player?.edits.last, resend: true });
  if (state.player) state.player.show(scene);
  else state.player = new Player(host, scene, post);
  state.begun ??= plotly.then(() => host.descentLab === state && state.player.begin());
  keep(scene.keep ?? {}, state);
}

/** @param {any} host */
export function destroy(host) {
  host.descentLab.player?.destroy();
}
