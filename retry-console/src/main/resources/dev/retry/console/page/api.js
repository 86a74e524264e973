// Talks to Actuator, and turns every way in which that can fail into a Problem with a sentence.

import { csrfHeaders } from './csrf.js';

const READ_TIMEOUT_MILLIS = 15_000;
const PAGE = location.origin + location.pathname.replace(/\/+$/, '');

/** Its kind is "connection", "login", "forbidden", "missing" or "refused". */
export class Problem extends Error {
  constructor(kind, message) {
    super(message);
    this.kind = kind;
  }
}

/** Asks which endpoints are exposed. Each has a `path`, and says whether it is `writable`. */
export function readSetup() {
  return send('GET', new URL(`${PAGE}/setup`));
}

export function read(endpoint, { id, query, timeout } = {}) {
  const url = addressOf(endpoint, id);
  url.search = new URLSearchParams(query);
  return send('GET', url, { timeout });
}

/** Sends a change. It is sent again only after a denial, which comes before anything is changed. */
export async function write(method, endpoint, { id, body }) {
  for (let choice = 0; ; choice++) {
    // The token is read anew for each request, since a login or a denial may have replaced it.
    const choices = csrfHeaders((await readSetup()).csrf);
    try {
      return await send(method, addressOf(endpoint, id), { body, headers: choices[choice], timeout: null });
    } catch (problem) {
      if (problem.kind === 'connection') {
        throw new Problem('connection', `${problem.message} The change may have been made all the same, so look before you repeat it.`);
      }
      if (!['forbidden', 'login'].includes(problem.kind) || choice + 1 >= choices.length) throw problem;
    }
  }
}

function addressOf(endpoint, id) {
  return new URL(id == null ? endpoint.path : `${endpoint.path}/${encodeURIComponent(id)}`, PAGE);
}

async function send(method, url, { body, headers, timeout = READ_TIMEOUT_MILLIS } = {}) {
  let response;
  let text;
  try {
    response = await fetch(url, {
      method,
      body: body && JSON.stringify(body),
      headers: {
        Accept: 'application/json',
        // With this header, Spring Security does not return to the request after a login.
        'X-Requested-With': 'XMLHttpRequest',
        ...(body && { 'Content-Type': 'application/json' }),
        ...headers,
      },
      cache: 'no-store',
      redirect: 'manual',
      signal: timeout ? AbortSignal.timeout(timeout) : null,
    });
    text = await response.text();
  } catch {
    throw new Problem('connection', 'The application does not answer.');
  }
  if (response.status === 204) return null;
  const json = parse(text);
  if (response.ok && json) return json;
  throw problemOf(response, json, `${method} ${url.pathname}`);
}

function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

function problemOf({ ok, status, type }, json, request) {
  // A success that is not JSON is a login page, which some proxies serve in place of the answer.
  if (ok || status === 401 || type === 'opaqueredirect') {
    return new Problem('login', 'Your login has expired.');
  }
  if (status === 403) {
    return new Problem('forbidden', `The application's security rules do not allow you ${request} (403).`);
  }
  if (status >= 502 && status <= 504) {
    return new Problem('connection', `The application does not answer (${status}).`);
  }
  // Spring Boot's error page also has the field "error", but only with the name of the status.
  const reason = json?.status == null && typeof json?.error === 'string' ? json.error : null;
  return new Problem(status === 404 && reason ? 'missing' : 'refused', reason ?? `${request} was answered with ${status}.`);
}
