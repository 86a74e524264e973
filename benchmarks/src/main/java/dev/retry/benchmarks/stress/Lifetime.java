package dev.retry.benchmarks.stress;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.retry.benchmarks.contest.Flaky;
import dev.retry.benchmarks.probe.Patience;
import dev.retry.spring.Retryable;
import dev.retry.spring.autoconfigure.RetryAutoConfiguration;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.springframework.boot.Banner;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;

/** An application starts, retries, and stops while a call is still waiting. */
public final class Lifetime implements Runnable {

  @Override
  public void run() {
    var application =
        new SpringApplicationBuilder(Settings.class, Client.class, SimpleMeterRegistry.class)
            .bannerMode(Banner.Mode.OFF)
            .registerShutdownHook(false) // Its thread would keep the first class loader.
            .properties(
                "logging.level.dev.retry=error", // Each shutdown warns of the call that it ends.
                "retry.defaults.delay=1ms",
                "retry.defaults.budget=10%",
                "retry.strategies.patient.type=constant",
                "retry.strategies.patient.delay=1h");
    CompletableFuture<String> waiting;
    try (var context = application.run()) {
      Client client = context.getBean(Client.class);
      client.blocking(new Flaky(1, 1));
      client.brief(new Flaky(1, 1)).join();
      waiting = client.patient(new Flaky(1, 1));
    }
    Patience.require("the shutdown has ended the waiting call", waiting::isCompletedExceptionally);
  }

  @ImportAutoConfiguration({AopAutoConfiguration.class, RetryAutoConfiguration.class})
  static class Settings {}

  static class Client {
    @Retryable
    public String blocking(Supplier<String> operation) {
      return operation.get();
    }

    @Retryable
    public CompletableFuture<String> brief(Supplier<String> operation) {
      return completedFuture(operation.get());
    }

    @Retryable("patient")
    public CompletableFuture<String> patient(Supplier<String> operation) {
      return completedFuture(operation.get());
    }
  }
}
