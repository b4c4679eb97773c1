// A time in a message, as an app writes it: in the reader's zone and language, by the sandbox's clock.
const UNITS = [["day", 86400], ["hour", 3600], ["minute", 60]];
const DIGITS = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" };
// The letters of a `tg-time` format.
const PARTS = {
  w: { weekday: "short" },
  d: { day: "numeric", month: "numeric", year: "2-digit" },
  D: { day: "numeric", month: "long", year: "numeric" },
  t: DIGITS,
  T: { ...DIGITS, second: "2-digit" },
};
const CLOCK = new Intl.DateTimeFormat([], DIGITS);

export const timeOfDay = (at) => CLOCK.format(at * 1000);

export function written({ at, format }, now, language) {
  if (format === "r") return relative(at - now, language);
  return new Date(at * 1000).toLocaleString(language, Object.assign({}, ...[...format].map((letter) => PARTS[letter])));
}

// A larger unit takes over once there are two of it, so that a turn of 90 seconds is seen to count down.
function relative(seconds, language) {
  const [unit, size] = UNITS.find(([, size]) => Math.abs(seconds) >= 2 * size) ?? ["second", 1];
  return new Intl.RelativeTimeFormat(language).format(Math.trunc(seconds / size), unit);
}
