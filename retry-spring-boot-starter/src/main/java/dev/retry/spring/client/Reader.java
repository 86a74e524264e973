package dev.retry.spring.client;

import org.jspecify.annotations.Nullable;

/** Knows one kind of exception. The user's {@code ResponseReader} beans together are one, too. */
interface Reader {

  /** Null if this link of a cause chain says nothing. */
  @Nullable Reading read(Throwable link);
}
