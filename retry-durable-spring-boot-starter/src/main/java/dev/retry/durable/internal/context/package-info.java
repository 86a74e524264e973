/**
 * Carries the trace and chosen thread-local values from the code that stores a call to its
 * attempts.
 */
@NullMarked
package dev.retry.durable.internal.context;

import org.jspecify.annotations.NullMarked;
