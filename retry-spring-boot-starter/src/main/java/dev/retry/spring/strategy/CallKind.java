package dev.retry.spring.strategy;

/** The kinds of call to which one strategy applies its settings differently. */
public enum CallKind {
  /** A caller waits for the result, by blocking or asynchronously. */
  WAITING,
  /** The call is stored in a table. */
  STORED,
  /** The call is stored, and its method's {@code deadline} limits it. */
  STORED_WITH_DEADLINE
}
