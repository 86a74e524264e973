package dev.retry.durable;

import dev.retry.spring.Retryable;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Stores a call of a {@link Retryable} method in the database and returns at once. Any instance on
 * that database then runs it, at least once and in no order.
 *
 * <pre>{@code
 * @Durable("send-receipt")
 * @Retryable(strategy = "receipts")
 * public void sendReceipt(String orderId) { ... }
 * }</pre>
 *
 * <p>The method returns {@code void}, and JSON must be able to read its arguments back. The call is
 * stored in the caller's transaction, if there is one. A call that fails for good stays as one of
 * the {@link DeadLetters}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
public @interface Durable {

  /**
   * The name under which calls are stored: unique, and at most 100 characters long. As long as it
   * stays, the method and its class may be renamed.
   */
  String value();
}
