package dev.retry.spring.config;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Says which values a key takes, beyond what its type says. It stands on a component of a record of
 * properties. The range of a duration is given in seconds.
 */
@Target(ElementType.PARAMETER)
@Retention(RetentionPolicy.RUNTIME)
public @interface AllowedValues {

  /** Completes the sentence "Write …" of an error message, where the key's type says too little. */
  String words() default "";

  double min() default 0;

  double max() default Double.MAX_VALUE;

  /** Whether zero is in the range. */
  boolean zero() default false;

  /** Whether the word {@code none} removes an inherited value. */
  boolean none() default false;

  /** Names the key without which this key has no effect. */
  String needs() default "";

  /** Whether the key is read only at start-up. */
  boolean fixed() default false;
}
