// Draws the live rates of a strategy, and its waits.

import { h, svg } from './dom.js';
import { duration, number, rate } from './format.js';
import { MEASURES, WINDOW_MILLIS } from './rates.js';

const WIDTH = 120;
const HEIGHT = 36;

/** Draws calls, retries and failures per second on one scale, so that they can be compared. */
export function rateCharts(name, { rates, report }) {
  const series = MEASURES.map((measure) => rates.series(name, measure));
  const points = series.flat(2);
  const top = Math.max(1, ...points.map((point) => point.perSecond));
  // The time axis grows with the samples, so that a page that has just been opened has a picture too.
  const span = Math.min(WINDOW_MILLIS, Math.max(10_000, ...points.map((point) => point.age)));
  return h('div', { class: 'rates' }, MEASURES.map((measure, index) => {
    const latest = series[index].at(-1).at(-1);
    const isIdle = series[index].flat().every((point) => point.perSecond === 0);
    return h('figure', { class: `rate ${measure} ${isIdle ? 'idle' : ''}` },
      h('figcaption', {}, h('strong', {}, latest ? rate(latest.perSecond) : '–'), ` ${measure}/s`),
      svg('svg', { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: 'none', 'aria-hidden': 'true' },
        series[index].filter((run) => run.length).map((run) => line(run, top, span))),
      h('small', {}, `${number(report.details[name][measure])} in all`));
  }));
}

function line(run, top, span) {
  const x = (point) => (WIDTH * (1 - point.age / span)).toFixed(1);
  const y = (point) => (HEIGHT - 1 - ((HEIGHT - 3) * point.perSecond) / top).toFixed(1);
  const points = run.map((point) => `${x(point)},${y(point)}`).join(' ');
  return [
    svg('polygon', { points: `${x(run[0])},${HEIGHT} ${points} ${x(run.at(-1))},${HEIGHT}` }),
    svg('polyline', { points }),
  ];
}

/** Draws a bar for each wait. Its solid part is certain, and its pale part is up to jitter. */
export function waitChart(waits) {
  const longest = Math.max(1, ...waits.map((wait) => wait.maxMillis));
  const bar = (kind, millis) => svg('rect', { class: kind, width: `${(100 * millis) / longest}%`, height: '100%', rx: 2 });
  return h('ol', { class: 'waits' }, waits.map(({ minMillis, maxMillis }, index) =>
    h('li', {},
      h('span', { class: 'muted' }, `After attempt ${index + 1}`),
      svg('svg', { 'aria-hidden': 'true' }, bar('possible', maxMillis), bar('certain', minMillis)),
      h('span', {}, minMillis === maxMillis ? duration(minMillis) : `${duration(minMillis)} to ${duration(maxMillis)}`))));
}
