// Turns numbers, times and names into short texts.

const UNITS = [['d', 86_400_000], ['h', 3_600_000], ['m', 60_000], ['s', 1000]];

export function number(value) {
  return value.toLocaleString('en');
}

/** Gives "1 call" or "2,000 calls". */
export function counted(count, one, many = `${one}s`) {
  return `${number(count)} ${count === 1 ? one : many}`;
}

export function rate(perSecond) {
  return perSecond >= 100 || perSecond === 0 ? number(Math.round(perSecond)) : perSecond.toFixed(1);
}

/** Gives "250ms", "1.5s" or "2h 5m", in the units of the settings. */
export function duration(millis) {
  if (millis < 1000) return `${Math.round(millis)}ms`;
  if (millis < 10_000) return `${Number((millis / 1000).toFixed(1))}s`;
  const rounded = Math.round(millis / 1000) * 1000;
  const first = UNITS.findIndex(([, size]) => rounded >= size);
  const [unit, size] = UNITS[first];
  const [smallUnit, smallSize] = UNITS[first + 1] ?? ['', Infinity];
  const rest = Math.floor((rounded % size) / smallSize);
  return `${Math.floor(rounded / size)}${unit}${rest ? ` ${rest}${smallUnit}` : ''}`;
}

/** Reads a duration as Java writes it, such as PT1M0.5S. */
export function millisOf(isoDuration) {
  const [, hours = 0, minutes = 0, seconds = 0] = /^PT(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?$/.exec(isoDuration) ?? [];
  return hours * 3_600_000 + minutes * 60_000 + seconds * 1000;
}

/** Gives "5m ago" or "in 30s". */
export function relative(instant, now) {
  const ahead = Math.round((new Date(instant) - now) / 1000) * 1000;
  if (ahead === 0) return 'just now';
  return ahead > 0 ? `in ${duration(ahead)}` : `${duration(-ahead)} ago`;
}

/** Gives the time in the browser's zone, with the date unless that is today's. */
export function clockTime(instant) {
  const date = new Date(instant);
  const time = date.toLocaleTimeString('en-GB');
  return date.toDateString() === new Date().toDateString()
    ? time
    : `${date.toLocaleDateString('en-GB', { dateStyle: 'medium' })}, ${time}`;
}

/** Gives "attempts exhausted" for ATTEMPTS_EXHAUSTED. */
export function words(constant) {
  return constant.toLowerCase().replaceAll('_', ' ');
}

export function sentence(text) {
  return text.charAt(0).toUpperCase() + text.slice(1) + (text.endsWith('.') ? '' : '.');
}

/** Gives the value of a setting, which may be a list or a map. */
export function settingValue(value) {
  if (value == null) return 'none';
  if (typeof value !== 'object') return String(value);
  const parts = Array.isArray(value)
    ? value.map(settingValue)
    : Object.entries(value).map(([key, each]) => `${key}: ${settingValue(each)}`);
  const isNested = Object.values(value).some((each) => each != null && typeof each === 'object');
  return parts.join(isNested && Array.isArray(value) ? '\n' : ', ') || 'none';
}
