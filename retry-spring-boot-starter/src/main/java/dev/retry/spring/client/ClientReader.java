package dev.retry.spring.client;

import org.jspecify.annotations.Nullable;

/** Reads the exceptions of one client library. */
interface ClientReader {

  /** Reads this exception without its causes. Returns null if it has nothing to tell. */
  @Nullable ExceptionReading read(Throwable exception);
}
