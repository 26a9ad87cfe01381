const formatter = (options) => new Intl.NumberFormat("en", options).format;

export const whole = formatter({ maximumFractionDigits: 0 });
export const compact = formatter({ notation: "compact", maximumSignificantDigits: 3 });
export const percent = formatter({ style: "percent" });

/** @type {(value: number) => string} */
export const figure = (value) => (Math.abs(value) >= 1000 ? whole(value) : value.toFixed(3)).replace("-", "−");
export const signed = (value) => (value > 0 ? "+" : "") + figure(value);
export const interval = ({ low, high }) => `${figure(low)} to ${figure(high)}`;

/** @type {(n: number, noun: string) => string} */
export const count = (n, noun) => `${whole(n)} ${noun}${n === 1 ? "" : "s"}`;
export const words = (name) => name.replaceAll("_", " ");
export const brief = (text, longest) => (text.length > longest ? `${text.slice(0, longest - 1)}…` : text);
export const distinct = (values) => [...new Set(values)];

const scaled = (units) => (value) => {
  const power = Math.max(0, Math.min(units.length - 1, Math.floor(Math.log10(value) / 3)));
  return `${Number((value / 1000 ** power).toPrecision(3))} ${units[power]}`.trim();
};
export const bytes = scaled(["B", "kB", "MB", "GB", "TB"]);
export const flops = scaled(["", "k", "M", "G", "T", "P", "E"]);

export function duration(seconds) {
  if (seconds < 90) return `${seconds.toFixed(1)} s`;
  return seconds < 5400 ? `${whole(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/** @type {(time: string | number) => string} */
export const when = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
export const clock = (time) => new Date(time).toLocaleTimeString([], { hour12: false });
