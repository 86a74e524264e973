package dev.retry.spring.transaction;

import dev.retry.spring.Retryable;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.springframework.beans.factory.annotation.Lookup;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** A method for each way to declare a transaction and each return type. */
class Desk {

  /** Spring subclasses it, and then names its transactions after the subclass. */
  static class WithLookup extends Desk {
    @Lookup
    public Callee callee() {
      throw new AssertionError("Spring overrides this");
    }
  }

  /** Gets a JDK proxy. */
  static class BehindInterface extends Desk implements Counter {}

  interface Counter {
    Object plainValue(Callable<?> work) throws Exception;

    CompletableFuture<?> plainFuture(Callable<?> work);

    Mono<?> plainMono(Mono<?> work);

    Flux<?> plainFlux(Mono<?> work);

    Object advisedValue(Callable<?> work) throws Exception;

    CompletableFuture<?> advisedFuture(Callable<?> work);

    Mono<?> advisedMono(Mono<?> work);

    Flux<?> advisedFlux(Mono<?> work);

    Object declaredValue(Callable<?> work) throws Exception;

    CompletableFuture<?> declaredFuture(Callable<?> work);

    Mono<?> declaredMono(Mono<?> work);

    Flux<?> declaredFlux(Mono<?> work);

    Object nestedValue(Callable<?> work) throws Exception;

    CompletableFuture<?> nestedFuture(Callable<?> work);

    Mono<?> nestedMono(Mono<?> work);

    Flux<?> nestedFlux(Mono<?> work);
  }

  static class Callee {
    @Transactional("jdbc")
    public Object required(Callable<?> work) throws Exception {
      return work.call();
    }

    @Transactional("r2dbc")
    public Mono<?> required(Mono<?> work) {
      return work;
    }

    @Retryable
    @Transactional("jdbc")
    public Object retried(Callable<?> work) throws Exception {
      return work.call();
    }

    @Retryable
    @Transactional("r2dbc")
    public Mono<?> retried(Mono<?> work) {
      return work;
    }

    @Transactional(value = "jdbc", propagation = Propagation.REQUIRES_NEW)
    public Object apart(Callable<?> work) throws Exception {
      return work.call();
    }

    @Transactional(value = "r2dbc", propagation = Propagation.REQUIRES_NEW)
    public Mono<?> apart(Mono<?> work) {
      return work;
    }

    @Transactional("secondJdbc")
    public Object elsewhere(Callable<?> work) throws Exception {
      return work.call();
    }

    @Transactional("secondR2dbc")
    public Mono<?> elsewhere(Mono<?> work) {
      return work;
    }
  }

  static CompletableFuture<?> start(Callable<?> work) {
    try {
      Object result = work.call();
      return result instanceof CompletableFuture<?> later
          ? later
          : CompletableFuture.completedFuture(result);
    } catch (Exception failure) {
      return CompletableFuture.failedFuture(failure);
    }
  }

  @Retryable
  public Object plainValue(Callable<?> work) throws Exception {
    return work.call();
  }

  @Retryable
  public CompletableFuture<?> plainFuture(Callable<?> work) {
    return start(work);
  }

  @Retryable
  public Mono<?> plainMono(Mono<?> work) {
    return work;
  }

  @Retryable
  public Flux<?> plainFlux(Mono<?> work) {
    return work.flux();
  }

  @Retryable
  public Object advisedValue(Callable<?> work) throws Exception {
    return work.call();
  }

  @Retryable
  public CompletableFuture<?> advisedFuture(Callable<?> work) {
    return start(work);
  }

  @Retryable
  public Mono<?> advisedMono(Mono<?> work) {
    return work;
  }

  @Retryable
  public Flux<?> advisedFlux(Mono<?> work) {
    return work.flux();
  }

  @Retryable
  @Transactional("jdbc")
  public Object declaredValue(Callable<?> work) throws Exception {
    return work.call();
  }

  @Retryable
  @Transactional("jdbc")
  public CompletableFuture<?> declaredFuture(Callable<?> work) {
    return start(work);
  }

  @Retryable
  @Transactional("r2dbc")
  public Mono<?> declaredMono(Mono<?> work) {
    return work;
  }

  @Retryable
  @Transactional("r2dbc")
  public Flux<?> declaredFlux(Mono<?> work) {
    return work.flux();
  }

  @Retryable
  @Transactional(value = "jdbc", propagation = Propagation.NESTED)
  public Object nestedValue(Callable<?> work) throws Exception {
    return work.call();
  }

  @Retryable
  @Transactional(value = "jdbc", propagation = Propagation.NESTED)
  public CompletableFuture<?> nestedFuture(Callable<?> work) {
    return start(work);
  }

  @Retryable
  @Transactional(value = "r2dbc", propagation = Propagation.NESTED)
  public Mono<?> nestedMono(Mono<?> work) {
    return work;
  }

  @Retryable
  @Transactional(value = "r2dbc", propagation = Propagation.NESTED)
  public Flux<?> nestedFlux(Mono<?> work) {
    return work.flux();
  }
}
