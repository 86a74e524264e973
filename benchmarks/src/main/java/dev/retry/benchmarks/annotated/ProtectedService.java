package dev.retry.benchmarks.annotated;

import dev.retry.benchmarks.contest.Contestant;
import dev.retry.benchmarks.contest.Protections;
import dev.retry.spring.Retryable;
import io.github.resilience4j.bulkhead.annotation.Bulkhead;
import io.github.resilience4j.circuitbreaker.annotation.CircuitBreaker;
import io.github.resilience4j.springboot.bulkhead.autoconfigure.BulkheadAutoConfiguration;
import io.github.resilience4j.springboot.circuitbreaker.autoconfigure.CircuitBreakerAutoConfiguration;
import java.util.List;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.resilience.annotation.ConcurrencyLimit;

/**
 * A bean whose healthy methods have a circuit breaker per host, or a limit on concurrent calls.
 * Each subclass puts one contestant's annotations on them. Retry also retries; a peer only
 * protects.
 */
public class ProtectedService {

  private static final int PLACES = 10;

  /** Starts an application with this contestant's subclass. */
  public static Application start(Contestant contestant) {
    return switch (contestant) {
      case RETRY ->
          new Application(
              contestant,
              List.of(ForRetry.class),
              "retry.strategies.hosts.circuit-breaker=50%",
              "retry.strategies.limited.max-concurrent=" + PLACES);
      case SPRING -> new Application(contestant, List.of(ForSpring.class));
      case RESILIENCE4J ->
          new Application(
              contestant,
              List.of(ForResilience4j.class, Resilience4jAspects.class),
              "resilience4j.bulkhead.instances.limited.max-concurrent-calls=" + PLACES);
      default ->
          throw new IllegalArgumentException(
              "Protections: RETRY, SPRING or RESILIENCE4J, not " + contestant);
    };
  }

  public String callHost(String host) {
    return Protections.succeed();
  }

  public String callLimited() {
    return Protections.succeed();
  }

  static class ForRetry extends ProtectedService {
    @Retryable(strategy = "hosts", key = "#host")
    @Override
    public String callHost(String host) {
      return super.callHost(host);
    }

    @Retryable("limited")
    @Override
    public String callLimited() {
      return super.callLimited();
    }
  }

  static class ForSpring extends ProtectedService {
    @ConcurrencyLimit(PLACES)
    @Override
    public String callLimited() {
      return super.callLimited();
    }
  }

  static class ForResilience4j extends ProtectedService {
    @CircuitBreaker(name = "#host")
    @Override
    public String callHost(String host) {
      return super.callHost(host);
    }

    @Bulkhead(name = "limited")
    @Override
    public String callLimited() {
      return super.callLimited();
    }
  }

  @ImportAutoConfiguration({CircuitBreakerAutoConfiguration.class, BulkheadAutoConfiguration.class})
  static class Resilience4jAspects {}
}
