package dev.retry.spring;

import dev.retry.RetryLimitExceededException;
import dev.retry.Strategy;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.core.annotation.AliasFor;

/**
 * Calls a bean's method again when it fails.
 *
 * <pre>{@code
 * @Retryable(strategy = "payments")
 * public Receipt charge(Order order) { ... }
 * }</pre>
 *
 * <p>It works on a method, a class, an interface, a supertype or another annotation. The nearest
 * one wins, and any on a method beats any on a type. On a type it covers the public methods, except
 * those of {@code Object} and the fallbacks. A call through {@code this} passes no proxy and is not
 * retried.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface Retryable {

  /** The same as {@link #strategy}. */
  @AliasFor("strategy")
  String value() default "";

  /**
   * The name of a {@link Strategy} bean, of an entry under {@code retry.strategies}, or of both.
   * Placeholders resolve. Without a name, {@code retry.defaults} applies.
   */
  @AliasFor("value")
  String strategy() default "";

  /**
   * A SpEL expression over the arguments, such as {@code #customerId}, that says which dependency a
   * call goes to. Each key has its own budget, circuit, places and shared wait. The value must be a
   * text, a number, an enum or a {@code UUID}, and null is the same as no key. Keys appear in the
   * log, so do not use a secret.
   */
  String key() default "";

  /** Retries only failures that are, or are caused by, one of these. Replaces {@code retry-on}. */
  Class<? extends Throwable>[] retryOn() default {};

  /** Failures that end the call at once. Adds to {@code do-not-retry-on}. */
  Class<? extends Throwable>[] doNotRetryOn() default {};

  /** A SpEL condition on {@code #result}. The call is repeated until it holds. */
  String until() default "";

  /**
   * A method of the same bean that answers when a limit is reached. It has the same parameters,
   * optionally followed by a {@link RetryLimitExceededException} or by the type of failure that it
   * answers; or it has only that last parameter. No advice applies to it.
   */
  String fallback() default "";

  /**
   * Hard stops that the fallback answers too: failures that are, or are caused by, one of these. It
   * never answers a cancellation or an {@link Error}.
   */
  Class<? extends Throwable>[] fallbackOn() default {};
}
