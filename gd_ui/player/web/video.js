/** The slide, played from its first step to its last, as an MP4. The browser's own encoder makes it: no server works. */
/** @import {Player} from "./player.js" */
import { make } from "./dom.js";
import { plainMp4 } from "./mp4.js";
import { Playback } from "./playback.js";
import { HEIGHT, Slide, WIDTH } from "./slide.js";

const TYPE = "video/mp4;codecs=avc1.42E028"; // H.264 in its baseline profile, which everything plays
const RATE = 30; // frames a second
const [FIRST_PAUSE, LAST_PAUSE] = [15, 45]; // frames
const [SOONEST, LATEST] = [14, 27]; // milliseconds for a frame: enough for the encoder, and less than it lasts

export const canRecord = Boolean(window.MediaRecorder?.isTypeSupported(TYPE));

/** The step on show in each frame, at the player's own pace. @param {Playback} playback */
function timeline({ steps, speed }) {
  const clock = Object.assign(new Playback(() => {}), { steps, speed, step: 0, playing: true });
  const shown = Array(FIRST_PAUSE).fill(0);
  for (let frame = 1; clock.playing; frame++) {
    shown.push(clock.step);
    clock.advance((1000 * frame) / RATE);
  }
  return [...shown, ...Array(LAST_PAUSE).fill(Infinity)];
}

/** @param {Player} player @param {(share: number) => void} progress @param {AbortSignal} signal */
export async function videoOf(player, progress, signal) {
  const steps = timeline(player.playback);
  const canvas = make("canvas", { width: WIDTH, height: HEIGHT });
  const pen = canvas.getContext("2d");
  const [track] = canvas.captureStream(0).getTracks();
  const recorder = new MediaRecorder(new MediaStream([track]), { mimeType: TYPE, videoBitsPerSecond: 12e6 });
  /** @type {Promise<Blob>} */
  const recorded = new Promise((done) => (recorder.ondataavailable = ({ data }) => done(data)));
  /** @type {number[]} of the pictures, in frames */
  const lengths = [];
  const slide = new Slide(player);
  try {
    await slide.paint(pen, 0);
    recorder.start();
    for (let frame = 0, painted = 0, spent = 0; frame < steps.length; frame += lengths[lengths.length - 1]) {
      signal.throwIfAborted();
      const began = performance.now();
      if (steps[frame] === painted) pen.drawImage(canvas, 0, 0);
      else await slide.paint(pen, steps[frame]);
      painted = steps[frame];
      track.requestFrame();
      progress(frame / steps.length);
      do await new Promise(requestAnimationFrame);
      while (performance.now() - began < SOONEST);
      // Where pictures are slow to make, each stands for several frames. A hidden tab's wait must not count.
      spent += Math.min(performance.now() - began, 400);
      lengths.push(Math.max(1, Math.min(Math.floor(spent / LATEST), steps.length) - frame));
    }
  } finally {
    recorder.stop();
    track.stop();
    slide.destroy();
  }
  return plainMp4(new Uint8Array(await (await recorded).arrayBuffer()), lengths, {
    width: WIDTH,
    height: HEIGHT,
    rate: RATE,
  });
}
