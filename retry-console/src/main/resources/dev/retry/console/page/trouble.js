// Judges what needs an operator's attention. A finding has a `level`, "bad" or "warn", and a `text`.

import { clockTime, counted, duration, millisOf, number } from './format.js';
import { links } from './routes.js';

const BAD_SHARE_OF_FAILURES = 0.25;
const NOTABLE_RETRIES_PER_CALL = 0.5;
export const NOTABLE_LAG_MILLIS = 60_000;

export function isForcedOpen(strategy) {
  return strategy.settings['circuit-breaker']?.value === 'open';
}

export function troubleOfStrategy(name, { report, rates }) {
  const strategy = report.strategies[name];
  const { open = 0, paused = 0 } = strategy.keyCounts ?? {};
  const isForced = isForcedOpen(strategy);
  return worstFirst([
    isForced && bad('The circuit is forced open.'),
    !isForced && strategy.circuit === 'open' && bad('The circuit is open.'),
    !isForced && open > 0 && bad(`The circuit is open for ${counted(open, 'key')}.`),
    strategy.tokensLeft != null && strategy.tokensLeft < 1 && bad('The budget is empty, so retries are refused.'),
    recentTrouble(rates.recent(name), rates.failingSince(name)),
    strategy.paused && warn('Calls are paused, as the server has asked.'),
    paused > 0 && warn(`${counted(paused, 'key is', 'keys are')} paused, as the server has asked.`),
    report.details[name].off && warn('Retries are switched off.'),
  ]);
}

function recentTrouble(recent, failingSince) {
  if (!recent) return null;
  const { calls, retries, failures } = recent;
  const period = `in the last ${duration(Math.round(recent.millis / 1000) * 1000)}`;
  if (failures > 0) {
    const since = failingSince ? ` First seen at ${clockTime(failingSince)}.` : '';
    const finding = failures >= calls * BAD_SHARE_OF_FAILURES ? bad : warn;
    return finding(`${number(failures)} of ${counted(calls, 'call')} failed ${period}.${since}`);
  }
  return retries > 1 && retries >= calls * NOTABLE_RETRIES_PER_CALL
    && warn(`${counted(retries, 'retry', 'retries')} for ${counted(calls, 'finished call')} ${period}.`);
}

/** Each of these findings also has the `name` of the calls, and a `link` to them. */
export function troubleOfStoredCalls(counts) {
  return worstFirst(counts.names.flatMap(({ name, known, dead, waiting, lag }) => {
    const about = (state, finding) => ({ ...finding, name, link: links.calls({ name, state }) });
    return [
      dead > 0 && about('dead', bad(`has ${counted(dead, 'dead letter')}.`)),
      millisOf(lag) >= NOTABLE_LAG_MILLIS && about('waiting', warn(`is ${duration(millisOf(lag))} behind.`)),
      !known && waiting > 0 && about('waiting', warn(`has ${counted(waiting, 'waiting call')}, but no method on this instance.`)),
    ];
  }));
}

export function levelOf(findings) {
  return findings[0]?.level ?? 'good';
}

/** Orders two levels, the worse one first. */
export function compareLevels(one, other) {
  const order = ['bad', 'warn', 'good'];
  return order.indexOf(one) - order.indexOf(other);
}

function worstFirst(findings) {
  return findings.filter(Boolean).sort((one, other) => compareLevels(one.level, other.level));
}

function bad(text) {
  return { level: 'bad', text };
}

function warn(text) {
  return { level: 'warn', text };
}
