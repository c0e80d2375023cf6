/** Opens a saved animation. */
import { Player } from "../../player/web/player.js";
import { Receiver } from "../../player/web/wire.js";

/** @param {string} message in base 64 */
export default function open(message) {
  const scene = new Receiver().read(Uint8Array.from(atob(message), (letter) => letter.charCodeAt(0)));
  if (scene) new Player(document.body, scene, null).begin();
}
