package dev.retry.spring.method;

import dev.retry.internal.spi.Guard;

/** Makes the guard of each retried method. */
@FunctionalInterface
public interface GuardFactory {

  /**
   * This is called once per method, possibly while the application's beans are still being made.
   */
  Guard forMethod(BeanMethod beanMethod);
}
