// What an operator can do to a strategy. Each action is an override on the instance that answers.

import { write } from './api.js';
import { confirmChange } from './dialog.js';
import { h } from './dom.js';
import { counted, settingValue } from './format.js';
import { button, code } from './parts.js';
import { isForcedOpen } from './trouble.js';

const EXPIRIES = [['5m', '5 minutes'], ['30m', '30 minutes'], ['2h', '2 hours'], ['24h', '24 hours'], ['', 'Until a reset or a restart']];
const USUAL_EXPIRY = '30m';

export function strategyButtons(name, state) {
  const { off, overrides } = state.report.details[name];
  return [
    button('Override a setting', () => askToOverride(name, state, 'max-attempts')),
    !off && button('Switch retries off', () => askToSwitchOff(name, state)),
    !isForcedOpen(state.report.strategies[name]) && button('Force the circuit open', () => askToForceOpen(name, state), { class: 'danger' }),
    overrides.length > 0 && button('Reset', () => askToReset(name, state), { class: 'solid' }),
  ];
}

export function askToOverride(name, state, firstKey) {
  const keys = state.report.entryKeys.filter((each) => each.overridable);
  const value = h('input', { name: 'value', required: true, autofocus: true, autocomplete: 'off', list: 'choices', 'aria-describedby': 'hint' });
  const choices = h('datalist', { id: 'choices' });
  const hint = h('small', { id: 'hint' });
  const show = (key) => {
    const chosen = keys.find((each) => each.key === key);
    value.placeholder = `now ${settingValue(state.report.strategies[name].settings[key]?.value)}`;
    hint.textContent = chosen.hint;
    choices.replaceChildren(...chosen.choices.map((choice) => h('option', { value: choice })));
  };
  show(firstKey);
  const select = h('select', { name: 'key', onchange: () => show(select.value) },
    keys.map(({ key }) => h('option', { selected: key === firstKey }, key)));
  ask(name, state, {
    title: `Override a setting of ${name}`,
    label: 'Override',
    content: [h('label', {}, 'Setting', select), h('label', {}, 'Value', value), hint, choices],
    result: (fields) => `${fields.key} of ${name} is now ${fields.value}.`,
  });
}

function askToSwitchOff(name, state) {
  ask(name, state, {
    title: `Switch the retries of ${name} off?`,
    label: 'Switch off',
    content: [h('p', {}, 'Each call makes one attempt, and callers that are waiting for their next attempt give up. Stored calls that have failed wait until retries are on again.')],
    setting: { key: 'type', value: 'never' },
    result: () => `The retries of ${name} are off.`,
  });
}

function askToForceOpen(name, state) {
  ask(name, state, {
    title: `Force the circuit of ${name} open?`,
    label: 'Force open',
    isDangerous: true,
    content: [h('p', {}, 'Every attempt is refused, for every key, and no probe goes through. Fallbacks answer, and stored calls are held.')],
    setting: { key: 'circuit-breaker', value: 'open' },
    result: () => `The circuit of ${name} is forced open.`,
  });
}

function ask(name, state, { title, label, isDangerous, content, setting, result }) {
  const expiry = h('select', { name: 'expiresIn' },
    EXPIRIES.map(([value, text]) => h('option', { value, selected: value === USUAL_EXPIRY }, text)));
  const act = async ({ expiresIn, ...fields }) => {
    await write('POST', state.setup.retry, { id: name, body: { ...fields, ...setting, ...(expiresIn && { expiresIn }) } });
    return result(fields);
  };
  confirmChange({ title, isDangerous, prepare: () => ({ content: [...content, h('label', {}, 'For how long', expiry), reach(name)], label, act }) });
}

function askToReset(name, state) {
  const { overrides } = state.report.details[name];
  confirmChange({
    title: `Reset ${name}?`,
    prepare: () => ({
      content: [
        h('p', {}, `This removes ${counted(overrides.length, 'override')}:`),
        h('ul', {}, overrides.map(({ key, value }) => h('li', {}, code(`${key}: ${value}`)))),
        reach(name),
      ],
      label: 'Reset',
      act: async () => {
        await write('DELETE', state.setup.retry, { id: name });
        return `${name} has its configured settings again.`;
      },
    }),
  });
}

function reach(name) {
  return h('p', { class: 'muted' }, 'This changes only the instance that answers.',
    name === 'default' && [' It changes ', code('retry.defaults'), ', which other strategies inherit.']);
}
