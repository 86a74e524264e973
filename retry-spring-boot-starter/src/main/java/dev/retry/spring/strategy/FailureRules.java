package dev.retry.spring.strategy;

import dev.retry.internal.spi.FailureRule;
import dev.retry.spring.config.Statuses;
import org.jspecify.annotations.Nullable;

/** Judges failures by what the starter knows of other libraries' exceptions. */
public interface FailureRules {

  /** Returns the rule of a name that has this {@code retry-on-status}, or none if it is null. */
  FailureRule forStatuses(@Nullable Statuses listed);

  /**
   * Returns the rule of a name with {@code built-in-rules: false}. It has no default hard stops,
   * and obeys only the waits that the application's own readers find. Statuses are still read.
   */
  FailureRule withoutBuiltInRules(@Nullable Statuses listed);

  /** Returns the outermost status in the cause chain: an HTTP status in digits, or a gRPC code. */
  @Nullable String statusOf(Throwable failure);

  /** Returns whether the failure has a status that is in this list. */
  boolean hasStatus(Throwable failure, Statuses listed);
}
