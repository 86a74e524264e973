package dev.retry.internal.policy;

import dev.retry.Strategy;
import java.util.function.Predicate;

/**
 * Failures that have waits and a count of their own.
 *
 * @param key the name under which these failures are counted, also in a stored call and across
 *     changes of settings
 */
public record FailureCase(String key, Predicate<Throwable> takes, Strategy strategy) {}
