package dev.retry.spring.runners;

/** The annotated methods that each runner's bean has. */
public enum Kind {
  PLAIN,
  FALLBACK,
  UNTIL,
  KEYED,
  /** Calls the keyed method from within an attempt of the same strategy and key. */
  NESTED
}
