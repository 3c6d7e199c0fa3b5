// Loads sounds ahead of time, and plays them through Web Audio.

import { request, sleep } from "./network.js";

const context = new AudioContext();
const buffers = new Map();

// Browsers allow sound only after a gesture, and phones suspend it again after a call.
for (const gesture of ["click", "pointerup", "keydown"]) {
  addEventListener(gesture, () => context.resume(), { capture: true });
}
// Or else an iPhone's silent switch mutes the page.
if (navigator.audioSession) navigator.audioSession.type = "playback";

export async function preload(addresses, report) {
  const waiting = [...addresses];
  async function work() {
    while (waiting.length) {
      const address = waiting.pop();
      buffers.set(address, await context.decodeAudioData(await request(address, {}, "arrayBuffer")));
      report(buffers.size / addresses.size);
    }
  }
  await Promise.all([work(), work(), work()]);
}

function sound(buffer) {
  const source = new AudioBufferSourceNode(context, { buffer });
  source.connect(context.destination);
  source.start();
  return new Promise((resolve) => (source.onended = resolve));
}

/** Resolves when the sound has ended. Meanwhile its speaker has the class "speaking". */
export async function play(address, speaker, pause = 0) {
  if (pause) await sleep(pause);
  speaker.classList.add("speaking");
  await sound(buffers.get(address));
  speaker.classList.remove("speaking");
}

/** Tones as strong as the synthesised vowels. They are no vowels, so they teach nothing. */
export function beep(times) {
  const [period, length, hertz, { sampleRate }] = [0.45, 0.2, 660, context];
  const buffer = context.createBuffer(1, times * period * sampleRate, sampleRate);
  buffer.getChannelData(0).forEach((_, i, samples) => {
    const t = (i / sampleRate) % period;
    const envelope = Math.max(0, Math.min(1, t / 0.02, (length - t) / 0.02));
    samples[i] = 0.11 * envelope * Math.sin(2 * Math.PI * hertz * t);
  });
  return sound(buffer);
}
