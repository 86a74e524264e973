package dev.retry.spring.transaction;

import dev.retry.spring.Retryable;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.transaction.TransactionSystemException;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/** One method for each way to combine the two annotations. The test supplies the body. */
class Orders {

  interface Work {
    void run() throws Exception;
  }

  /** Has no retry. Its methods are named as those of {@link Orders} are. */
  static class Audit {
    @Transactional(propagation = Propagation.REQUIRES_NEW)
    public void place(Work work) throws Exception {
      work.run();
    }

    @Transactional
    public void send(Work work) throws Exception {
      work.run();
    }
  }

  /** Apart, since start-up warns of it. */
  static class Poller {

    @Retryable(until = "#result")
    @Transactional
    public boolean poll(Callable<Boolean> work) throws Exception {
      return work.call();
    }
  }

  @Retryable
  @Transactional
  public void place(Work work) throws Exception {
    work.run();
  }

  @Retryable
  @jakarta.transaction.Transactional
  public void jakarta(Work work) throws Exception {
    work.run();
  }

  @Retryable
  @Transactional(rollbackFor = Exception.class)
  public void rollingBack(Work work) throws Exception {
    work.run();
  }

  @Retryable
  @Transactional(readOnly = true)
  public void read(Work work) throws Exception {
    work.run();
  }

  @Retryable
  @Transactional(propagation = Propagation.REQUIRES_NEW)
  public void apart(Work work) throws Exception {
    work.run();
  }

  @Retryable
  @Transactional(propagation = Propagation.NOT_SUPPORTED)
  public void outside(Work work) throws Exception {
    work.run();
  }

  @Retryable
  public void plain(Work work) throws Exception {
    work.run();
  }

  @Retryable(retryOn = {DataIntegrityViolationException.class, TransactionSystemException.class})
  @Transactional
  public void upsert(Work work) throws Exception {
    work.run();
  }

  @Retryable(fallback = "giveUp")
  @Transactional
  public boolean withFallback(Work work, Callable<Boolean> answer) throws Exception {
    work.run();
    return true;
  }

  public boolean giveUp(Work work, Callable<Boolean> answer) throws Exception {
    return answer.call();
  }

  @Retryable
  @Transactional
  public CompletableFuture<String> later(Callable<CompletableFuture<String>> work)
      throws Exception {
    return work.call();
  }

  @Retryable
  public CompletableFuture<String> send(Callable<CompletableFuture<String>> work) throws Exception {
    return work.call();
  }
}
