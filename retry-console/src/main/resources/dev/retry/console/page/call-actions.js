// What an operator can do to one stored call, or to all that match a filter.

import { read, write } from './api.js';
import { confirmChange } from './dialog.js';
import { h } from './dom.js';
import { counted, sentence } from './format.js';
import { button, code, facts } from './parts.js';

const COUNT_TIMEOUT_MILLIS = 120_000;
const CANCEL_WARNING = 'Cancelling deletes a call for good, and interrupts an attempt that is running.';

export function callButtons(call, { setup }, style) {
  // A waiting call has no next attempt while it is behind others in its line, which it cannot overtake.
  const canRun = call.state === 'DEAD' || (call.state === 'WAITING' && call.nextAttempt != null);
  return [
    canRun && button('Run now', () => askToRun(call, setup.durablecalls), { class: style || 'solid' }),
    button('Cancel', () => askToCancel(call, setup.durablecalls), { class: `${style} danger` }),
  ];
}

function askToRun(call, endpoint) {
  const effect = call.state === 'DEAD'
    ? `The dead letter starts again from its first attempt. ${call.reason ? `It ended for this reason: ${sentence(call.reason)}` : ''}`
    : 'The call becomes due at once. An open circuit or a pause still holds it.';
  confirmChange({
    title: 'Run this call now?',
    prepare: () => ({
      content: [identity(call), h('p', {}, effect)],
      label: 'Run 1 call',
      act: async () => {
        await write('POST', endpoint, { id: call.id, body: {} });
        return 'The call is due now.';
      },
    }),
  });
}

function askToCancel(call, endpoint) {
  confirmChange({
    title: 'Cancel this call?',
    isDangerous: true,
    prepare: () => ({
      content: [identity(call), h('p', {}, CANCEL_WARNING)],
      label: 'Cancel 1 call',
      act: async () => {
        await write('DELETE', endpoint, { id: call.id });
        return 'The call is cancelled.';
      },
    }),
  });
}

function identity({ name, key, id }) {
  return facts({ Name: name, Key: key != null && h('bdi', {}, key), Id: code(id) });
}

export function bulkButtons({ name, state, key, unique }, { setup }) {
  if (unique) return null;
  if (!name || !state) return h('span', { class: 'muted' }, 'Choose a name and a state to run or cancel all that match.');
  const filter = { name, state, ...(key && { key }) };
  return [
    ['waiting', 'dead'].includes(state) && button('Run all that match', () => askForAll('run', filter, setup.durablecalls)),
    button('Cancel all that match', () => askForAll('cancel', filter, setup.durablecalls), { class: 'danger' }),
  ];
}

const BULK = {
  run: {
    verb: 'Run',
    warning: 'Calls whose delay has not passed, calls behind others in their line, and letters that died of a commit are skipped.',
    result: (count) => `${counted(count, 'call was', 'calls were')} set to run.`,
  },
  cancel: {
    verb: 'Cancel',
    warning: CANCEL_WARNING,
    result: (count) => `${counted(count, 'call was', 'calls were')} cancelled.`,
  },
};

function askForAll(action, filter, endpoint) {
  const { verb, warning, result } = BULK[action];
  confirmChange({
    title: `${verb} all that match?`,
    isDangerous: action === 'cancel',
    prepare: async () => {
      const { count } = await read(endpoint, { query: { ...filter, count: true }, timeout: COUNT_TIMEOUT_MILLIS });
      if (count === 0) return { content: [h('p', {}, 'No call matches any more.')] };
      return {
        content: [
          facts({ Name: filter.name, State: filter.state, Key: filter.key ? h('bdi', {}, filter.key) : 'any' }),
          h('p', {}, h('strong', {}, `${counted(count, 'call matches', 'calls match')} now.`), ' Calls that come to match in the meantime are included.'),
          h('p', {}, warning),
        ],
        label: `${verb} ${counted(count, 'call')}`,
        act: async () => result((await write('POST', endpoint, { body: { action, ...filter } })).count),
      };
    },
  });
}
