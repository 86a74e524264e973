package dev.retry.spring.method;

import dev.retry.internal.spi.Guard;

/** Gives each retried method its guard. */
@FunctionalInterface
public interface Guards {

  /** Asked once, and perhaps while the application's beans are still being made. */
  Guard forMethod(BeanMethod site);
}
