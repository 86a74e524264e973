package dev.retry.benchmarks.durable;

import dev.retry.durable.DeadLetters;
import dev.retry.durable.Durable;
import dev.retry.durable.internal.autoconfigure.DurableAutoConfiguration;
import dev.retry.spring.Retryable;
import dev.retry.spring.autoconfigure.RetryAutoConfiguration;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import javax.sql.DataSource;
import org.springframework.boot.Banner;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** A Spring Boot application with one durable method, and metrics on. */
final class DurableApplication implements CallQueue {

  static final String NAME = "work";

  private static final int CUSTOMERS = 200;

  private final ConfigurableApplicationContext context;
  private final Work work;

  DurableApplication(DataSource pool) {
    context =
        new SpringApplicationBuilder(Settings.class, Work.class, SimpleMeterRegistry.class)
            .bannerMode(Banner.Mode.OFF)
            .properties(
                "retry.strategies.calls.max-attempts=3",
                "retry.durable.initialize-schema=always",
                "retry.durable.threads=" + THREADS,
                "retry.durable.poll-interval=" + POLL_SECONDS + "s",
                "retry.durable.recover-after=" + RECOVER_AFTER_SECONDS + "s")
            .initializers(starting -> starting.getBeanFactory().registerSingleton("pool", pool))
            .run();
    work = context.getBean(Work.class);
  }

  @Override
  public String table() {
    return "retry_calls";
  }

  @Override
  public void onCall(Runnable action) {
    work.use(action);
  }

  @Override
  public void store(String argument) {
    work.run(argument);
  }

  /** The same application, whose calls have one of 200 keys and are ordered by it. */
  CallQueue withKeysAndOrder() {
    return new CallQueue() {
      @Override
      public String table() {
        return DurableApplication.this.table();
      }

      @Override
      public void onCall(Runnable action) {
        work.use(action);
      }

      @Override
      public void store(String argument) {
        work.runInOrder(Math.floorMod(argument.hashCode(), CUSTOMERS), argument);
      }

      @Override
      public void close() {}
    };
  }

  /** Returns the {@link System#nanoTime} at which the commit began. */
  long storeInTransaction() {
    return new TransactionTemplate(context.getBean(PlatformTransactionManager.class))
        .execute(
            status -> {
              store("order");
              return System.nanoTime();
            });
  }

  DeadLetters deadLetters() {
    return context.getBean(DeadLetters.class);
  }

  double gauge(String state) {
    return context
        .getBean(MeterRegistry.class)
        .get("retry.durable.calls")
        .tags("name", NAME, "state", state)
        .gauge()
        .value();
  }

  @Override
  public void close() {
    context.close();
  }

  @ImportAutoConfiguration({
    AopAutoConfiguration.class,
    RetryAutoConfiguration.class,
    DurableAutoConfiguration.class
  })
  static class Settings {
    @Bean
    PlatformTransactionManager transactionManager(DataSource pool) {
      return new JdbcTransactionManager(pool);
    }
  }

  static class Work {
    private volatile Runnable action = () -> {};

    public void use(Runnable action) {
      this.action = action;
    }

    @Durable(value = "ordered", orderedBy = "#customer")
    @Retryable(strategy = "calls", key = "#customer")
    public void runInOrder(int customer, String argument) {
      action.run();
    }

    @Durable(NAME)
    @Retryable("calls")
    public void run(String argument) {
      action.run();
    }
  }
}
