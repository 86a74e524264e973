package dev.retry.spring.strategy;

import dev.retry.internal.spi.FailureRule;
import dev.retry.spring.config.Statuses;
import org.jspecify.annotations.Nullable;

/** What the starter knows of other libraries' exceptions. */
public interface FailureRules {

  /** The rule of a name, which has this {@code retry-on-status} or none. */
  FailureRule forStatuses(@Nullable Statuses listed);

  /** Whether the failure has a status, and it is one of these. */
  boolean hasStatus(Throwable failure, Statuses listed);
}
