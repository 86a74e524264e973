/** Retries for blocking calls and futures. Start at {@link dev.retry.Retry}. */
@SuppressWarnings("module") // The starters are built later.
module dev.retry {
  requires static org.jspecify;

  exports dev.retry;
  exports dev.retry.test;
  exports dev.retry.internal to
      dev.retry.spring,
      dev.retry.durable;
}
