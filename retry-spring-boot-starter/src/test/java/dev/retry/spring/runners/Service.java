package dev.retry.spring.runners;

import dev.retry.RetryLimitExceededException;
import dev.retry.spring.Retryable;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;

/** A bean whose retried methods return {@code R}, which only its subclass knows. */
public abstract class Service<R> {

  protected abstract R convert(CompletableFuture<?> result) throws Exception;

  @Retryable("work")
  public R plain(Work work) throws Exception {
    return answer(work.attempt());
  }

  @Retryable(strategy = "work", key = "#work.key")
  public R keyed(Work work) throws Exception {
    return answer(work.attempt());
  }

  @Retryable(strategy = "work", key = "#work.key")
  public R nested(Work work, Service<R> proxy) throws Exception {
    return within(() -> proxy.keyed(work));
  }

  /** Makes a call part of the attempt. A reactive type does so after a change of threads. */
  protected R within(Callable<R> call) throws Exception {
    return call.call();
  }

  @Retryable(strategy = "work", key = "#work.key", fallback = "backup")
  public R withFallback(Work work) throws Exception {
    return answer(work.attempt());
  }

  public R backup(Work work, RetryLimitExceededException limit) throws Exception {
    return answer(work.fallback(limit));
  }

  protected R answer(CompletableFuture<?> result) throws Exception {
    return result == null ? null : convert(result);
  }

  public static <R> R call(Service<R> bean, Kind kind, Work work) throws Exception {
    return switch (kind) {
      case PLAIN -> bean.plain(work);
      case KEYED -> bean.keyed(work);
      case NESTED -> bean.nested(work, bean);
      case FALLBACK -> bean.withFallback(work);
      case UNTIL -> ((SingleService<R>) bean).polled(work);
    };
  }
}
