// Works out the headers by which a write may pass CSRF protection.

/**
 * Lists the sets of headers to try, the likeliest first. Spring Security hands out a masked token by
 * default. Its set-ups for single-page applications hand that out too, but expect the plain token of
 * their cookie in the header, and nothing tells the two apart from outside.
 */
export function csrfHeaders(csrf) {
  const cookies = new Map(document.cookie.split('; ').map((cookie) => cookie.split(/=(.*)/s, 2)));
  if (!csrf) {
    // A gateway in front of the application may have protection of its own.
    return [cookies.has('XSRF-TOKEN') ? { 'X-XSRF-TOKEN': cookies.get('XSRF-TOKEN') } : {}];
  }
  const plain = unmasked(csrf.token);
  const tokens = plain && [...cookies.values()].includes(plain) ? [plain, csrf.token] : [csrf.token];
  return tokens.map((token) => ({ [csrf.header]: token }));
}

/** A masked token is the Base64 of random bytes, followed by the XOR of those bytes and the token. */
function unmasked(token) {
  try {
    const bytes = [...atob(token.replaceAll('-', '+').replaceAll('_', '/'))].map((each) => each.charCodeAt(0));
    const half = bytes.length / 2;
    return String.fromCharCode(...bytes.slice(half).map((byte, index) => byte ^ bytes[index]));
  } catch {
    return null;
  }
}
