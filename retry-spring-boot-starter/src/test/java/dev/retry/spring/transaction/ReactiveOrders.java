package dev.retry.spring.transaction;

import dev.retry.spring.Retryable;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** One method for each way to combine the two annotations. The test supplies the body. */
class ReactiveOrders {

  @Retryable
  @Transactional
  public Mono<String> place(Mono<String> work) {
    return work;
  }

  @Retryable
  @Transactional
  public Flux<String> stream(Mono<String> work) {
    return work.flux();
  }

  @Retryable
  @Transactional(rollbackFor = Exception.class)
  public Mono<String> rollingBack(Mono<String> work) {
    return work;
  }

  @Retryable
  @Transactional(readOnly = true)
  public Mono<String> read(Mono<String> work) {
    return work;
  }

  @Retryable
  @Transactional(propagation = Propagation.REQUIRES_NEW)
  public Mono<String> apart(Mono<String> work) {
    return work;
  }

  @Retryable
  @Transactional(propagation = Propagation.NOT_SUPPORTED)
  public Mono<String> outside(Mono<String> work) {
    return work;
  }

  @Retryable
  public Mono<String> plain(Mono<String> work) {
    return work;
  }
}
