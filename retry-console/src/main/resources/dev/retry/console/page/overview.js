// The view of all strategies, with trouble first.

import { rateCharts } from './charts.js';
import { h } from './dom.js';
import { counted, number } from './format.js';
import { badge, code, facts, findingList, heading, keyList, limits, note, time, whyNoReport } from './parts.js';
import { links } from './routes.js';
import { compareLevels, levelOf, troubleOfStoredCalls, troubleOfStrategy } from './trouble.js';

const KEYS_SHOWN = 6;

export function overview() {
  return { title: 'Overview', section: 'overview', render };
}

function render(state) {
  const { report } = state;
  if (!report) return [heading('Overview'), whyNoReport(state)];
  const isUnused = (name) => report.strategies[name].methods.length === 0 && report.details[name].calls === 0;
  const names = Object.keys(report.strategies).sort((one, other) => isUnused(one) - isUnused(other) || one.localeCompare(other));
  const rows = names.map((name) => strategyRow(name, state));
  const strategies = rows.length;
  const troubled = rows.filter((each) => each.level !== 'good').length;
  const stored = report.durable?.counts?.countedAt ? storedCallsRow(report.durable.counts) : null;
  if (stored) rows.push(stored);
  rows.sort((one, other) => compareLevels(one.level, other.level));
  return [
    heading('Overview', verdict(troubled, strategies, stored, rows[0]?.level)),
    h('p', { class: 'lead' }, 'These are the figures of this instance, which started ', time(report.instance.startedAt, state.now),
      '. The charts cover up to two minutes.'),
    names.every(isUnused) && note('Nothing uses a strategy yet. Put ', code('@Retryable'), ' on a method, or make a call through ', code('Retries'), '.'),
    h('div', { class: 'rows' }, rows.map((each) => each.element)),
  ];
}

function verdict(troubled, strategies, stored, level) {
  if (troubled > 0) {
    return badge(level, `${troubled} of ${counted(strategies, 'strategy', 'strategies')} ${troubled === 1 ? 'needs' : 'need'} attention`);
  }
  return stored && stored.level !== 'good' ? badge(level, 'Stored calls need attention') : badge('good', 'No trouble seen');
}

function strategyRow(name, state) {
  const strategy = state.report.strategies[name];
  const findings = troubleOfStrategy(name, state);
  const { overrides } = state.report.details[name];
  const methods = strategy.methods.map((each) => each.method);
  return row(`strategy ${name}`, findings,
    h('div', {},
      h('h2', {}, h('a', { href: links.strategy(name) }, name), overrides.length > 0 && badge('info', counted(overrides.length, 'override'))),
      findingList(findings) || h('p', { class: 'muted' }, methods.slice(0, 2).join(', ') || 'No annotated method uses it.', methods.length > 2 && ` and ${methods.length - 2} more`),
      keyList(strategy, KEYS_SHOWN)),
    rateCharts(name, state),
    limits(strategy));
}

function storedCallsRow(counts) {
  const findings = troubleOfStoredCalls(counts);
  const total = (state) => {
    const count = counts.names.reduce((sum, each) => sum + each[state], 0);
    return h('a', { href: links.calls({ state }), class: state === 'dead' && count > 0 && 'alarming' }, number(count));
  };
  return row('stored calls', findings,
    h('div', {},
      h('h2', {}, h('a', { href: links.calls() }, 'Stored calls')),
      findingList(findings) || h('p', { class: 'muted' }, 'All instances share them.')),
    h('div', { class: 'totals' }, facts({ Waiting: total('waiting'), Running: total('running'), Dead: total('dead') })));
}

function row(id, findings, ...content) {
  const level = levelOf(findings);
  return { level, element: h('section', { class: `card row ${level}`, 'data-id': id }, content) };
}
