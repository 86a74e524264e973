/** Retries for blocking calls and futures. Start at {@link dev.retry.Retry}. */
@SuppressWarnings("module") // The starters are built later.
module dev.retry {
  requires static org.jspecify;

  exports dev.retry;
  exports dev.retry.test;
  exports dev.retry.internal to
      dev.retry.spring,
      dev.retry.durable;
  exports dev.retry.internal.call to
      dev.retry.spring,
      dev.retry.durable;
  exports dev.retry.internal.limit to
      dev.retry.spring,
      dev.retry.durable;
  exports dev.retry.internal.policy to
      dev.retry.spring,
      dev.retry.durable;
  exports dev.retry.internal.spi to
      dev.retry.spring,
      dev.retry.durable;
  exports dev.retry.internal.time to
      dev.retry.spring,
      dev.retry.durable;
}
