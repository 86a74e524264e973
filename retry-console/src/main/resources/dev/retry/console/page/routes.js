// Each view has an address after the page's #, so that reloading and going back need no server route.

const FILTERS = ['name', 'key', 'unique', 'state', 'after'];

export const links = {
  overview: '#/',
  strategy: (name) => `#/strategy?${new URLSearchParams({ name })}`,
  calls: (filter = {}) => `#/calls?${new URLSearchParams(given(filter))}`.replace(/\?$/, ''),
  call: (id) => `#/call?${new URLSearchParams({ id })}`,
};

/** Keeps the fields of a filter that have a value. */
export function given(filter) {
  return Object.fromEntries(FILTERS.filter((field) => filter[field]).map((field) => [field, filter[field]]));
}

export function currentRoute() {
  const [, view, query] = /^#?\/?([^?]*)\??(.*)$/s.exec(location.hash);
  return { view, parameters: Object.fromEntries(new URLSearchParams(query)) };
}
