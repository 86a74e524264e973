// The view of one strategy.

import { rateCharts, waitChart } from './charts.js';
import { h } from './dom.js';
import { number, settingValue, words } from './format.js';
import { badge, button, card, code, findingList, heading, keyList, limits, note, readOnly, table, time, whyNoReport } from './parts.js';
import { links } from './routes.js';
import { askToOverride, strategyButtons } from './strategy-actions.js';
import { levelOf, troubleOfStrategy } from './trouble.js';

const METHOD_ATTRIBUTES = ['key', 'retryOn', 'doNotRetryOn', 'until', 'fallback'];

export function strategyView({ name = '' }) {
  return { title: name, section: 'overview', render: (state) => render(name, state) };
}

function render(name, state) {
  const { report } = state;
  if (!report) return [heading(name), whyNoReport(state)];
  if (!Object.hasOwn(report.strategies, name)) {
    return [heading(name), note('This instance has no strategy of this name. The ', h('a', { href: links.overview }, 'overview'), ' lists those that it has.')];
  }
  const strategy = report.strategies[name];
  const details = report.details[name];
  const findings = troubleOfStrategy(name, state);
  return [
    heading(name, report.writable && h('div', { class: 'buttons' }, strategyButtons(name, state))),
    !report.writable && readOnly('retry'),
    h('section', { class: `card row ${levelOf(findings)}`, 'data-id': 'state' },
      h('div', {}, findingList(findings) || h('p', {}, badge('good', 'No trouble seen')), keyList(strategy, Infinity)),
      rateCharts(name, state),
      limits(strategy)),
    h('div', { class: 'columns' },
      h('div', {},
        card('Settings', settingsTable(strategy.settings, details.overrides, state, report.writable ? name : null)),
        strategy.storedCalls && card('Settings of its stored calls', settingsTable(strategy.storedCalls.settings, details.overrides, state, null))),
      h('div', {}, card('Waits', waits(details)), card('Methods', methods(strategy.methods)))),
  ];
}

/** Each row has a button if `changeable` is the strategy's name, and none if that is null. */
function settingsTable(settings, overrides, state, changeable) {
  const rows = Object.entries(settings).map(([key, { value, from }]) => {
    const override = overrides.find((each) => each.key === key);
    const canOverride = changeable != null && state.report.entryKeys.some((each) => each.key === key && each.overridable);
    return {
      id: key,
      level: override && 'overridden',
      cells: [
        key,
        code(settingValue(value)),
        override
          ? [badge('info', 'override'), override.expiresAt ? [' expires ', time(override.expiresAt, state.now)] : ' until a restart']
          : h('span', { class: 'muted' }, from),
        canOverride && button('Override', () => askToOverride(changeable, state, key), { class: 'quiet', 'aria-label': `Override ${key}` }),
      ],
    };
  });
  return table('settings', ['Setting', 'Value', 'From', ''], rows);
}

function waits(details) {
  if (details.waits.length === 0) return h('p', { class: 'muted' }, 'A call makes one attempt, so it never waits.');
  const hasJitter = details.waits.some((wait) => wait.minMillis !== wait.maxMillis);
  return [
    waitChart(details.waits),
    h('p', { class: 'muted' }, 'These are the first waits of a call that keeps failing.', hasJitter && ' Jitter picks a time in the pale part.'),
  ];
}

function methods(all) {
  if (all.length === 0) return h('p', { class: 'muted' }, 'No annotated method uses this strategy.');
  return h('ul', { class: 'methods' }, all.map((method) => h('li', {},
    h('strong', {}, method.method),
    METHOD_ATTRIBUTES.filter((attribute) => method[attribute]).map((attribute) =>
      h('div', { class: 'muted' }, `${attribute} `, code(settingValue(method[attribute])))),
    h('div', { class: 'outcomes' }, Object.entries(method.counts.outcomes ?? {}).map(([outcome, count]) =>
      badge(outcome === 'success' ? 'good' : 'plain', `${words(outcome)}: ${number(count)}`))))));
}
