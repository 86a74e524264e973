// Asks before a change, and tells what came of it.

import { h } from './dom.js';
import { button } from './parts.js';

const RESULT_MILLIS = 10_000;

/**
 * Opens a dialog. Its `prepare` gives what to show, at once or as a promise: the `content`, and the
 * `label` and `act` of the confirming button, if there is anything to confirm. `act` gets the values
 * of the content's fields, and gives a sentence on the result. A refusal keeps the dialog open.
 */
export async function confirmChange({ title, isDangerous = false, prepare }) {
  const body = h('div', { class: 'content' }, h('p', { class: 'muted' }, 'Looking…'));
  const refusal = h('p', { class: 'refusal', role: 'alert' });
  const back = button('Back', () => dialog.close());
  const buttons = h('div', { class: 'buttons' }, back);
  const form = h('form', {}, h('h2', { id: 'question' }, title), body, refusal, buttons);
  const dialog = h('dialog', { 'aria-labelledby': 'question' }, form);
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();

  try {
    const { content, label, act } = await prepare();
    body.replaceChildren(...content.filter(Boolean));
    if (!act) return;
    const confirm = h('button', { class: isDangerous ? 'solid danger' : 'solid' }, label);
    buttons.append(confirm);
    body.querySelector('[autofocus]')?.focus();
    form.onsubmit = async (event) => {
      event.preventDefault();
      refusal.textContent = '';
      confirm.textContent = 'Working…';
      confirm.disabled = back.disabled = true;
      try {
        tell(await act(Object.fromEntries(new FormData(form))));
        dialog.close();
      } catch (problem) {
        refusal.textContent = problem.message;
        confirm.textContent = label;
        confirm.disabled = back.disabled = false;
        (body.querySelector('input') ?? back).focus();
        // The Escape key closes a dialog even while its request is under way.
        if (!dialog.open) tell(problem.message);
      }
      dispatchEvent(new Event('changed'));
    };
  } catch (problem) {
    body.replaceChildren();
    refusal.textContent = problem.message;
  }
}

function tell(result) {
  const message = h('p', {}, result);
  document.getElementById('result').replaceChildren(message);
  setTimeout(() => message.remove(), RESULT_MILLIS);
}
