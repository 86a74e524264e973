package dev.retry.sample.gateway;

/** A way in which the gateway fails a request. */
public enum Fault {
  /** Answers 503. */
  DOWN,
  /** Answers 429, with {@code Retry-After}. */
  BUSY,
  /** Does what was asked, then hangs up before it answers. */
  HANG_UP,
  /** Takes the request, and never answers. */
  HANG
}
