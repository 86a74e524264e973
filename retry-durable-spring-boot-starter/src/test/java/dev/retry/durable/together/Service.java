package dev.retry.durable.together;

import static org.springframework.transaction.annotation.Isolation.READ_COMMITTED;

import dev.retry.durable.Durable;
import dev.retry.spring.Retryable;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Transactional;

/** One method for each way of calling. An interrupt is a checked exception that would commit. */
@Transactional(isolation = READ_COMMITTED, rollbackFor = IOException.class)
class Service {

  private final Dependency dependency;
  private final JdbcTemplate jdbc;

  Service(Dependency dependency, JdbcTemplate jdbc) {
    this.dependency = dependency;
    this.jdbc = jdbc;
  }

  @Retryable(strategy = "waiting", key = "#key")
  public void blocking(String name, String key) throws Exception {
    dependency.attempt(name, jdbc);
  }

  @Retryable(strategy = "waiting", key = "#key", fallback = "giveUp")
  public void blockingOrGiveUp(String name, String key) throws Exception {
    dependency.attempt(name, jdbc);
  }

  @Retryable(strategy = "waiting", key = "#key")
  public CompletableFuture<String> future(String name, String key) throws Exception {
    dependency.attempt(name, jdbc);
    return CompletableFuture.completedFuture(name);
  }

  @Retryable(strategy = "waiting", key = "#key", fallback = "giveUpLater")
  public CompletableFuture<String> futureOrGiveUp(String name, String key) throws Exception {
    dependency.attempt(name, jdbc);
    return CompletableFuture.completedFuture(name);
  }

  @Durable(value = "stored", unique = "#name")
  @Retryable(strategy = "stored", key = "#key")
  public void stored(String name, String key) throws Exception {
    dependency.attempt(name, jdbc);
  }

  @Durable("stored-or-give-up")
  @Retryable(strategy = "stored", key = "#key", fallback = "giveUp")
  public void storedOrGiveUp(String name, String key) throws Exception {
    dependency.attempt(name, jdbc);
  }

  @Durable(value = "in-line", orderedBy = "#key", unique = "#name", keep = "0s")
  @Retryable(strategy = "stored", key = "#key")
  public void inLine(String name, String key) throws Exception {
    dependency.attempt(name, jdbc);
  }

  void giveUp(String name, String key) {
    dependency.calls.get(name).fallbacks.incrementAndGet();
  }

  CompletableFuture<String> giveUpLater(String name, String key) {
    giveUp(name, key);
    return CompletableFuture.completedFuture("gave up");
  }
}
