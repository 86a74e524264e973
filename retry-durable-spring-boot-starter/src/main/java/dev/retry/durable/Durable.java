package dev.retry.durable;

import dev.retry.spring.Retryable;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Stores a call of a {@link Retryable} method in the database and returns at once. Any instance on
 * that database then runs it, at least once, and in no order unless {@link #orderedBy} asks for
 * one.
 *
 * <pre>{@code
 * @Durable("send-receipt")
 * @Retryable(strategy = "receipts")
 * public void sendReceipt(String orderId) { ... }
 * }</pre>
 *
 * <p>The method returns {@code void}, and JSON must be able to read its arguments back. The call is
 * stored in the caller's transaction, if there is one. A call that fails for good stays as one of
 * the {@link DeadLetters}. The bean {@link DurableCalls} finds, runs and cancels stored calls.
 *
 * <p>{@link #orderedBy}, {@link #unique}, {@link #deadline}, {@link #keep} and the {@code key} of
 * {@link Retryable} need the upgraded table. Start-up names the script if the table is older.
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

  /**
   * SpEL over the arguments, such as {@code "#customerId"}. Calls of this name that have the same
   * value form a <em>line</em>, and run one at a time in the order of their storing, across all
   * instances. The value is a text, a number, an enum or a {@code UUID}. Null joins no line.
   */
  String orderedBy() default "";

  /**
   * SpEL over the arguments, such as {@code "#orderId"}, from which the call's id is made. While a
   * call with that id exists, in any state, storing another does nothing. The value is a text, a
   * number, an enum or a {@code UUID}, and never null.
   *
   * @see DurableCalls#idOf
   */
  String unique() default "";

  /**
   * Puts off the first attempt. Write a duration such as {@code "24h"} or {@code
   * "${reminders.delay}"}, or SpEL that starts with {@code #} and gives a {@code Duration} or an
   * {@code Instant}. It cannot be combined with {@link #orderedBy}.
   */
  String delay() default "";

  /**
   * No attempt starts after this time, whatever held the call up. It takes the same forms as {@link
   * #delay}. A duration counts from the storing, plus any delay. A redrive lifts the deadline.
   */
  String deadline() default "";

  /**
   * How long a finished call stays in the table as {@link CallState#DONE}, such as {@code "7d"}.
   * The default is {@code "24h"} with {@link #unique}, and otherwise {@code "0"}.
   */
  String keep() default "";
}
