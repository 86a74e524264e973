// Shows the view that the address names, refreshes it, and says when its figures are not current.

import { read, readSetup } from './api.js';
import { callView } from './call.js';
import { callsView } from './calls.js';
import { h, update } from './dom.js';
import { clockTime } from './format.js';
import { overview } from './overview.js';
import { button } from './parts.js';
import { Rates } from './rates.js';
import { currentRoute, links } from './routes.js';
import { strategyView } from './strategy.js';

const REFRESH_MILLIS = 2000;
const STALE_MILLIS = 8000;
const VIEWS = new Map([['strategy', strategyView], ['calls', callsView], ['call', callView]]);
const element = (id) => document.getElementById(id);

/**
 * What a view renders: the `setup`, the `report` of the endpoint "retry" or the `reportProblem`, the
 * `rates`, the view's own `data` or its `viewProblem`, the instance's time `now`, and `canChangeCalls`.
 */
let state = {};
let view;
let outage;
let answeredAt;
let instanceChangedAt;
let latestRefresh = 0;
let timer;

function openView() {
  const { view: name, parameters } = currentRoute();
  const hadFocus = document.activeElement !== document.body;
  view = (VIEWS.get(name) ?? overview)(parameters);
  state = { ...state, data: null, viewProblem: null };
  document.querySelector('dialog')?.close();
  element('view').replaceChildren();
  draw();
  scrollTo(0, 0);
  if (hadFocus) document.querySelector('h1')?.focus({ preventScroll: true });
  refresh();
}

async function refresh() {
  clearTimeout(timer);
  const thisRefresh = ++latestRefresh;
  try {
    // After an outage, the application may have come back with other endpoints.
    const setup = state.setup && !outage ? state.setup : await readSetup();
    const [[report, reportProblem], [data, viewProblem]] =
      await Promise.all([settle(setup.retry && read(setup.retry)), settle(view.load?.(setup))]);
    if (thisRefresh !== latestRefresh) return;
    accept({ setup, report, reportProblem, data, viewProblem });
  } catch (problem) {
    if (thisRefresh !== latestRefresh) return;
    outage = problem;
  }
  if (!document.hidden) timer = setTimeout(refresh, REFRESH_MILLIS);
  draw();
}

/** Gives an answer or its refusal. A lost connection or login concerns the whole page, and is thrown. */
async function settle(request) {
  try {
    return [await request, null];
  } catch (problem) {
    if (['connection', 'login'].includes(problem.kind)) throw problem;
    return [null, problem];
  }
}

function accept(answers) {
  const { setup, report } = answers;
  const isOtherInstance = report && state.report && JSON.stringify(report.instance) !== JSON.stringify(state.report.instance);
  if (isOtherInstance) instanceChangedAt = Date.now();
  const rates = state.rates && !isOtherInstance ? state.rates : new Rates();
  if (report) rates.add(report);
  // An endpoint that has write operations and refuses them was made read-only at run time, and so is the other.
  const isLocked = setup.retry?.writable && report?.writable === false;
  const canChangeCalls = Boolean(setup.durablecalls?.writable) && !isLocked;
  state = { ...answers, rates, canChangeCalls, now: report ? Date.parse(report.now) : Date.now() };
  outage = null;
  answeredAt = Date.now();
}

function draw() {
  const link = (section, href, text) => h('a', { href, 'aria-current': view.section === section && 'page' }, text);
  update(element('navigation'), link('overview', links.overview, 'Overview'), link('calls', links.calls(), 'Stored calls'));
  document.title = [view.title, state.report?.instance.application, 'Retry'].filter(Boolean).join(' · ');
  if (state.setup) update(element('view'), view.render(state));
  drawConnection();
}

function drawConnection() {
  const isStale = Boolean(outage) || Date.now() - answeredAt > STALE_MILLIS;
  const { application, host, pid } = state.report?.instance ?? {};
  element('view').disabled = isStale;
  update(element('instance'),
    pid != null && h('span', {}, h('strong', {}, application ?? 'This instance'), host && ` on ${host}`, `, process ${pid}`),
    h('span', { class: `pulse ${isStale ? 'bad' : 'good'}` }, isStale ? 'Not current' : answeredAt ? 'Live' : 'Connecting'));
  update(element('connection'), isStale ? staleWarning() : instanceWarning());
}

function staleWarning() {
  return h('p', { class: 'bad' },
    h('strong', {}, outage?.message ?? 'The console is waiting for an answer.'),
    answeredAt && ` What you see is from ${clockTime(answeredAt)}. `,
    outage?.kind === 'login' ? button('Log in again', () => location.reload()) : ' The console keeps trying.');
}

function instanceWarning() {
  return Date.now() - instanceChangedAt < 60_000 && h('p', { class: 'warn' },
    h('strong', {}, `Another instance has answered since ${clockTime(instanceChangedAt)}.`),
    ' The application was restarted, or a load balancer is in between. Rates and overrides belong to one instance.');
}

addEventListener('hashchange', openView);
addEventListener('changed', refresh);
document.addEventListener('visibilitychange', () => document.hidden || refresh());
setInterval(drawConnection, 1000);
openView();
