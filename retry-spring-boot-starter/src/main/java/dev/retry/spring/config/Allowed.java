package dev.retry.spring.config;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** What a key takes beyond what its type says. A duration's range is in seconds. */
@Target(ElementType.PARAMETER)
@Retention(RetentionPolicy.RUNTIME)
@interface Allowed {

  /** Finishes the sentence "Write …", where the type's own words are too few. */
  String words() default "";

  double min() default 0;

  double max() default Double.MAX_VALUE;

  /** Whether zero is in the range. */
  boolean zero() default false;

  /** Whether {@code none} removes what is inherited. */
  boolean none() default false;

  /** The key without which this one has no effect. */
  String needs() default "";

  /** Whether only start-up reads it. */
  boolean fixed() default false;
}
