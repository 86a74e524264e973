// The view of one stored call.

import { read } from './api.js';
import { callButtons } from './call-actions.js';
import { h } from './dom.js';
import { clockTime, duration, millisOf, number, sentence, words } from './format.js';
import { badge, card, code, facts, failure, heading, keyLink, note, notExposed, readOnly, stateBadge, time, whyNoStoredCalls } from './parts.js';
import { links } from './routes.js';

const MEANING_OF_STATE = {
  WAITING: 'The call is waiting for its next attempt.',
  RUNNING: 'An attempt is running.',
  DEAD: 'The call is a dead letter. It stays until you run or cancel it.',
  DONE: 'The call has finished, and is kept for a while.',
};

export function callView({ id }) {
  return {
    title: 'Stored call',
    section: 'calls',
    load: (setup) => setup.durablecalls && read(setup.durablecalls, { id: id || 'none' }),
    render,
  };
}

function render(state) {
  const call = state.data;
  if (!call) return [heading('Stored call'), whyNoCall(state)];
  const moment = (instant) => instant && [clockTime(instant), ' ', h('span', { class: 'muted' }, '(', time(instant, state.now), ')')];
  return [
    heading(call.name, stateBadge(call.state), state.canChangeCalls && h('div', { class: 'buttons' }, callButtons(call, state, ''))),
    !state.canChangeCalls && readOnly('durablecalls'),
    h('section', { class: `card summary ${call.state === 'DEAD' ? 'bad' : ''}`, 'data-id': 'summary' },
      h('p', {}, h('strong', {}, MEANING_OF_STATE[call.state]), call.reason && ` ${sentence(call.reason)}`),
      facts({
        Id: code(call.id),
        Name: h('a', { href: links.calls({ name: call.name }) }, call.name),
        Key: call.key != null && keyLink(call.key, { name: call.name }),
        Stored: moment(call.created),
        Attempts: number(call.attempts),
        'Next attempt': moment(call.nextAttempt),
        Outcome: call.outcome && words(call.outcome),
        'Last failure': failure(call.lastFailure),
      })),
    card('Attempts', timeline(call, state.now)),
    call.stackTrace && card('Stack trace', h('pre', { tabindex: 0 }, call.stackTrace)),
    card('Arguments', call.arguments == null
      ? h('p', { class: 'muted' }, 'Arguments are shown only with ', code('retry.endpoint.show-arguments: true'), '.')
      : h('pre', { tabindex: 0, class: 'wrapped' }, call.arguments)),
  ];
}

function whyNoCall(state) {
  if (!state.setup.durablecalls) return whyNoStoredCalls(state) ?? notExposed('durablecalls');
  if (state.viewProblem?.kind === 'missing') {
    return note('No call has this id now. It has succeeded or been cancelled, if it was ever stored. ', h('a', { href: links.calls() }, 'See the stored calls'), '.');
  }
  return state.viewProblem ? note(state.viewProblem.message) : h('p', { class: 'empty' }, 'Looking…');
}

function timeline({ history, attempts, nextAttempt, state }, now) {
  const unrecorded = attempts - history.length;
  const entry = (kind, when, ...content) => h('li', { class: kind }, h('span', { class: 'when' }, when), h('div', {}, content));
  return [
    attempts === 0 && history.length === 0 && state !== 'RUNNING' && h('p', { class: 'muted' }, 'No attempt has been made yet.'),
    unrecorded > 0 && h('p', { class: 'muted' }, `The history leaves out ${number(unrecorded)} of the attempts.`),
    h('ol', { class: 'timeline' },
      history.map((attempt, index) => entry(attempt.failure || attempt.status ? 'bad' : 'good', clockTime(attempt.started),
        h('strong', {}, `Attempt ${attempt.number}`),
        h('span', { class: 'muted' }, ` took ${duration(millisOf(attempt.duration))}`, index > 0 && `, after a wait of ${duration(waitBetween(history[index - 1], attempt))}`),
        h('div', {}, failure(attempt.failure), attempt.status != null && badge('bad', `status ${attempt.status}`)))),
      state === 'RUNNING' && entry('info', 'now', h('strong', {}, 'An attempt is running')),
      state === 'WAITING' && nextAttempt && entry('planned', clockTime(nextAttempt), h('strong', {}, 'Next attempt'),
        h('span', { class: 'muted' }, ' due ', time(nextAttempt, now)))),
  ];
}

function waitBetween(earlier, later) {
  return Math.max(0, Date.parse(later.started) - Date.parse(earlier.started) - millisOf(earlier.duration));
}
