import { get } from "./api.js";
import { colour, legend, lines, stack } from "./chart.js";
import { fill, h } from "./dom.js";
import { bytes, duration, percent, whole, words } from "./format.js";
import { card, heading, problem, properties, tiles } from "./parts.js";

const [period, kept] = [2000, 90];

/** @param {import("./route.js").View} view */
export async function system({ signal }) {
  const [box, first] = await Promise.all([get("/box"), get("/system")]);
  const [place, trouble, samples] = [h("div", panels(box, first, [])), h("div"), []];
  let last = first;
  async function sample() {
    if (signal.aborted) return;
    try {
      const now = await get("/system");
      if (now.uptime_seconds < last.uptime_seconds) samples.length = 0;
      else samples.push(rates(last, now));
      samples.splice(0, samples.length - kept);
      fill(place, panels(box, (last = now), samples));
      fill(trouble);
    } catch (error) {
      fill(trouble, problem(error));
    }
    setTimeout(sample, period);
  }
  setTimeout(sample, period / 4);
  return [heading("System", "The server's process, sampled every two seconds while this page is open."), trouble, place];
}

function rates(before, now) {
  const rate = (of) => Math.max(0, of(now) - of(before)) / (now.uptime_seconds - before.uptime_seconds);
  return { time: now.uptime_seconds, memory: now.memory_bytes, cpu: rate((m) => m.cpu_seconds), requests: rate((m) => m.requests), tokens: rate((m) => m.ledger.tokens) };
}

function panels(box, now, samples) {
  const [latest, l] = [samples.at(-1), now.ledger];
  const chart = (label, key, formatY, least = 1) => card(null, lines([{ name: label, points: samples.map((one) => ({ x: one.time - latest.time, y: one[key] })) }],
    { label, width: 440, height: 150, x: [Math.min(-60, samples[0].time - latest.time), 0], y: [0, Math.max(least, ...samples.map((one) => one[key] * 1.1))], formatY, formatX: (seconds) => `${seconds} s` }));
  const storage = Object.entries(now.storage ?? {}).sort((a, b) => b[1] - a[1]);
  return [
    tiles({
      "CPU, of one core": latest ? percent(latest.cpu) : "–", Memory: bytes(now.memory_bytes), Storage: bytes(storage.reduce((sum, [, size]) => sum + size, 0)),
      "Requests a second": latest?.requests.toFixed(1) ?? "–", "Tokens a second": latest?.tokens.toFixed(1) ?? "–", "Changes queued": now.waiting,
    }),
    h("div.columns",
      latest && [chart("CPU", "cpu", percent, 0.1), chart("Memory", "memory", bytes), chart("Requests a second", "requests"), chart("Tokens a second", "tokens")],
      card("Cost ledger", properties({
        Answers: whole(l.answers), "Tokens read": whole(l.prompt_tokens), "Tokens written": whole(l.tokens), "Model time": duration(l.model_seconds), "Other time": duration(l.other_seconds),
        Helper: `${whole(l.helper_calls)} calls, ${whole(l.helper_tokens)} tokens, ${duration(l.helper_seconds)}`, "Training steps": whole(l.training_steps), "Web searches": whole(l.searches),
      })),
      card("Server", properties({
        Version: box.version, Mode: box.mode, Model: box.model || "none", Embedder: box.embedder || "none", Uptime: duration(now.uptime_seconds), "Peak memory": bytes(now.peak_memory_bytes),
        ...Object.fromEntries(Object.entries(now.hardware).map(([name, value]) => [hardwareName(name), name.endsWith("bytes") ? bytes(value) : String(value)])),
      }))),
    card("Storage", stack(storage.map(([name, size], i) => ({ size, colour: colour(i), title: name }))), legend(storage.map(([name, size], i) => [`${name} ${bytes(size)}`, colour(i)]))),
  ];
}

const hardwareName = (key) => words(key.replace("_bytes", "")).replace(/\b(cpu|gpu|os|simd)/, (name) => name.toUpperCase()).replace(/^./, (first) => first.toUpperCase());
