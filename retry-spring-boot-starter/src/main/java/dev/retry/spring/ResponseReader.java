package dev.retry.spring;

import org.jspecify.annotations.Nullable;

/**
 * A bean that finds the status and {@code Retry-After} in the exceptions of a client that the
 * starter does not know. The rules on statuses then hold for that client too.
 *
 * <pre>{@code
 * ResponseReader billing() {
 *   return failure ->
 *       failure instanceof BillingException e
 *           ? FailedResponse.of(e.code(), e.header("Retry-After"))
 *           : null;
 * }
 * }</pre>
 */
@FunctionalInterface
public interface ResponseReader {

  /**
   * Reads one exception. It is called for each one in a failure's cause chain, before the built-in
   * readers, perhaps several times and on any thread.
   *
   * @return null if the exception is not this reader's
   */
  @Nullable FailedResponse read(Throwable failure);
}
