// The view of the stored calls: their counts, and one page of those that match a filter.

import { read } from './api.js';
import { bulkButtons, callButtons } from './call-actions.js';
import { h } from './dom.js';
import { duration, millisOf, number } from './format.js';
import { badge, card, failure, heading, keyLink, note, notExposed, readOnly, stateBadge, table, time, whyNoReport, whyNoStoredCalls } from './parts.js';
import { given, links } from './routes.js';
import { NOTABLE_LAG_MILLIS } from './trouble.js';

const PAGE_SIZE = 50;
const STATES = ['waiting', 'running', 'dead', 'done'];

export function callsView(parameters) {
  const filter = given({ ...parameters, state: parameters.state?.toLowerCase() });
  return {
    title: 'Stored calls',
    section: 'calls',
    load: (setup) => setup.durablecalls && read(setup.durablecalls, { query: { ...filter, limit: PAGE_SIZE } }),
    render: (state) => [
      heading('Stored calls'),
      whyNoStoredCalls(state) ?? [
        card('Counts', counts(state)),
        card('Calls', state.setup.durablecalls ? [filterForm(filter, state), list(filter, state)] : notExposed('durablecalls')),
      ],
    ],
  };
}

function counts(state) {
  if (!state.report) return whyNoReport(state);
  const { names, countedAt } = state.report.durable?.counts ?? {};
  if (!countedAt) return h('p', { class: 'muted' }, 'The table has not been counted yet.');
  const rows = names.map((each) => ({
    id: each.name,
    cells: [
      [h('a', { href: links.calls({ name: each.name }) }, each.name), !each.known && badge('warn', 'no method here')],
      ...STATES.map((callState) => count(each, callState)),
      lag(millisOf(each.lag)),
    ],
  }));
  return [
    rows.length > 0 && table('counts', ['Name', 'Waiting', 'Running', 'Dead', 'Done', 'Lag'], rows),
    h('p', { class: 'muted' }, 'Counted ', time(countedAt, state.now), '. The lag is how long the oldest due call has waited for a thread.'),
  ];
}

function count(counted, state) {
  if (counted[state] === 0) return h('span', { class: 'muted' }, '0');
  return h('a', { href: links.calls({ name: counted.name, state }), class: state === 'dead' && 'alarming' }, number(counted[state]));
}

function lag(millis) {
  if (millis < 1000) return h('span', { class: 'muted' }, 'none');
  return millis >= NOTABLE_LAG_MILLIS ? badge('warn', duration(millis)) : duration(millis);
}

function filterForm(filter, { report }) {
  const field = (label, name, attributes) =>
    h('label', {}, label, h('input', { name, value: filter[name], autocomplete: 'off', autocapitalize: 'off', ...attributes }));
  const onsubmit = (event) => {
    event.preventDefault();
    location.hash = links.calls(Object.fromEntries(new FormData(event.target)));
  };
  return h('form', { class: 'filter', role: 'search', onsubmit },
    field('Name', 'name', { list: 'names' }),
    h('datalist', { id: 'names' }, report?.durable?.counts?.names.map(({ name }) => h('option', { value: name }))),
    field('Key', 'key'),
    field('Unique value', 'unique'),
    h('label', {}, 'State', h('select', { name: 'state' },
      h('option', { value: '' }, 'any'), STATES.map((state) => h('option', { selected: state === filter.state }, state)))),
    h('div', { class: 'buttons' },
      h('button', { class: 'solid' }, 'Find'),
      Object.keys(filter).length > 0 && h('a', { href: links.calls() }, 'Clear')));
}

function list(filter, state) {
  if (state.viewProblem) return note(state.viewProblem.message);
  if (!state.data) return h('p', { class: 'empty' }, 'Looking…');
  const { calls, next } = state.data;
  const pages = h('nav', { class: 'buttons', 'aria-label': 'Pages' },
    filter.after && h('a', { href: links.calls({ ...filter, after: null }) }, 'First page'),
    next && h('a', { href: links.calls({ ...filter, after: next }) }, 'Next page'));
  if (calls.length === 0) {
    const nothing = Object.keys(filter).length > 0 ? 'No stored call matches.' : 'No call is stored.';
    return [h('p', { class: 'empty' }, filter.after ? 'No further call matches.' : nothing), pages];
  }
  return [
    state.canChangeCalls ? h('div', { class: 'buttons bulk' }, bulkButtons(filter, state)) : readOnly('durablecalls'),
    table('calls', ['Call', 'Key', 'State', 'Attempts', 'Last failure', 'Stored', 'Next attempt', ''], calls.map((call) => row(call, state))),
    pages,
  ];
}

function row(call, state) {
  return {
    id: call.id,
    cells: [
      h('a', { href: links.call(call.id), title: call.id }, call.name, ' ', h('small', {}, call.id.slice(-8))),
      call.key != null && keyLink(call.key, { name: call.name }),
      [stateBadge(call.state), call.state === 'WAITING' && call.reason && h('small', { class: 'reason', title: call.reason }, call.reason)],
      number(call.attempts),
      failure(call.lastFailure),
      time(call.created, state.now),
      call.nextAttempt && time(call.nextAttempt, state.now),
      state.canChangeCalls && h('div', { class: 'buttons' }, callButtons(call, state, 'quiet')),
    ],
  };
}
