package dev.retry.spring.method;

import dev.retry.internal.Guard;

/** Gives each retried method its guard. */
@FunctionalInterface
public interface Guards {

  /** Asked once, and perhaps while the application's beans are still being made. */
  Guard forMethod(Site site);
}
