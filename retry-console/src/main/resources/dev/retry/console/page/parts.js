// The pieces that several views share.

import { h } from './dom.js';
import { clockTime, counted, number, relative, settingValue } from './format.js';
import { links } from './routes.js';
import { isForcedOpen } from './trouble.js';

const LEVEL_OF_STATE = { WAITING: 'info', RUNNING: 'info', DEAD: 'bad', DONE: 'good' };

export function heading(title, ...beside) {
  return h('div', { class: 'heading', 'data-id': 'heading' }, h('h1', { tabindex: -1 }, title), beside);
}

export function card(title, ...content) {
  return h('section', { class: 'card', 'data-id': title }, h('h2', {}, title), content);
}

export function note(...content) {
  return h('p', { class: 'note' }, content);
}

export function code(text) {
  return h('code', {}, text);
}

/** Shows a class by its simple name, and by its full name on hovering. */
export function failure(className) {
  return className && h('span', { title: className }, className.slice(className.lastIndexOf('.') + 1));
}

export function badge(level, text) {
  return h('span', { class: `badge ${level}` }, text);
}

export function stateBadge(state) {
  return badge(LEVEL_OF_STATE[state], state.toLowerCase());
}

export function button(label, onclick, attributes = {}) {
  return h('button', { type: 'button', 'data-id': label, onclick, ...attributes }, label);
}

export function time(instant, now) {
  return h('time', { datetime: instant, title: clockTime(instant) }, relative(instant, now));
}

/** Makes a list of terms and their values, and leaves out each term that has no value. */
export function facts(pairs) {
  const present = Object.entries(pairs).filter(([, value]) => value != null && value !== false);
  return h('dl', { class: 'facts' }, present.map(([term, value]) =>
    h('div', { 'data-id': term }, h('dt', {}, term), h('dd', {}, value))));
}

/** Makes a table from rows with an `id` and `cells`. A phone shows each cell under its column's name. */
export function table(kind, columns, rows) {
  return h('table', { class: kind },
    h('thead', {}, h('tr', {}, columns.map((column) => h(column ? 'th' : 'td', {}, column)))),
    h('tbody', {}, rows.map(({ id, cells, level }) =>
      h('tr', { 'data-id': id, class: level }, cells.map((cell, index) => h('td', { 'data-label': columns[index] }, cell))))));
}

export function findingList(findings) {
  return findings.length > 0 && h('ul', { class: 'findings', 'data-id': 'findings' }, findings.map(({ level, text, name, link }) =>
    h('li', { class: level }, link && [h('a', { href: link }, name), ' '], text)));
}

/** Links a key to its stored calls, unless the endpoint has cut or escaped it so that it would match none. */
export function keyLink(key, filter) {
  const isAltered = /…$|\(truncated\)\.\.\.$|\\u[0-9a-f]{4}/.test(key);
  return isAltered ? h('bdi', {}, key) : h('a', { href: links.calls({ ...filter, key }) }, h('bdi', {}, key));
}

/** Lists up to `most` of the open and paused keys of a strategy. */
export function keyList(strategy, most) {
  const shown = (strategy.keys ?? []).slice(0, most);
  if (shown.length === 0) return null;
  const more = strategy.keyCounts.open + strategy.keyCounts.paused - shown.length;
  return h('ul', { class: 'keys', 'data-id': 'keys', 'aria-label': 'Open and paused keys' },
    shown.map((each) => h('li', { class: each.state === 'open' ? 'bad' : 'warn', 'data-id': each.state + each.key },
      h('bdi', {}, each.key), h('small', {}, each.state))),
    more > 0 && h('li', { class: 'more' }, `and ${number(more)} more`));
}

function circuitOf(strategy) {
  const openKeys = strategy.keyCounts?.open ?? 0;
  if (isForcedOpen(strategy)) return 'forced open';
  return strategy.circuit === 'closed' && openKeys > 0 ? `${counted(openKeys, 'key')} open` : strategy.circuit;
}

/** Shows the state of the circuits, and the budget of the calls without a key. */
export function limits(strategy) {
  const none = () => h('span', { class: 'muted' }, 'none');
  const circuit = circuitOf(strategy);
  const capacity = Number(settingValue(strategy.settings['budget-tokens']?.value));
  const tokens = strategy.tokensLeft;
  return facts({
    Circuit: circuit ? badge(circuit === 'closed' ? 'good' : 'bad', circuit) : none(),
    Budget: tokens == null ? none() : [
      capacity > 0 && h('meter', { max: capacity, low: 1, high: capacity / 2, optimum: capacity, value: tokens, 'aria-hidden': 'true' }),
      capacity > 0 ? `${number(Math.floor(tokens))} of ${number(capacity)}` : number(tokens),
    ],
  });
}

export function notExposed(id) {
  return note('The endpoint ', code(id), ' is not exposed. Add it to ', code('management.endpoints.web.exposure.include'),
    ', and see that ', code(`management.endpoint.${id}.access`), ' is not ', code('none'), '.');
}

export function readOnly(id) {
  return note('This view is read-only. To act here, start the application with ', code('retry.endpoint.writable: true'),
    ' and with ', code(`management.endpoint.${id}.access`), ' unrestricted.');
}

/** Says why the endpoint "retry" has given no report. */
export function whyNoReport({ setup, reportProblem }) {
  return setup.retry ? note(reportProblem.message) : notExposed('retry');
}

/** Says why this instance has no stored calls to show, or gives null if it may have some. */
export function whyNoStoredCalls({ report, setup }) {
  if (report && !report.durable && !setup.durablecalls) {
    return note('This application stores no calls. To use ', code('@Durable'), ', add the module ', code('retry-durable-spring-boot-starter'), '.');
  }
  return report?.durable?.enabled === false
    ? note('Stored calls are switched off by ', code('retry.durable.enabled: false'), '.')
    : null;
}
