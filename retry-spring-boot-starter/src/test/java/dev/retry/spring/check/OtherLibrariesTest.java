package dev.retry.spring.check;

import static dev.retry.spring.fixture.Apps.app;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.spring.Retryable;
import dev.retry.spring.fixture.RetryLog;
import io.github.resilience4j.circuitbreaker.CallNotPermittedException;
import io.github.resilience4j.circuitbreaker.annotation.CircuitBreaker;
import io.github.resilience4j.spring6.circuitbreaker.configure.CircuitBreakerConfiguration;
import io.github.resilience4j.spring6.circuitbreaker.configure.CircuitBreakerConfigurationProperties;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.retry.annotation.EnableRetry;
import org.springframework.retry.annotation.Recover;

/** An application that is half moved, or that keeps Resilience4j's other parts. */
class OtherLibrariesTest {

  @RegisterExtension final RetryLog log = new RetryLog();

  private List<String> warningsOf(ApplicationContextRunner app) {
    app.run(context -> assertThat(context).hasNotFailed());
    return log.warnings();
  }

  static class Moved {
    @Retryable
    public void call() {}

    @Recover
    public void recover(Exception e) {}
  }

  static class Left {
    @org.springframework.retry.annotation.Retryable
    public void call() {}

    @Recover
    public void recover(Exception e) {}
  }

  @EnableRetry
  static class Enabled {}

  @Test
  void aRecoverThatIsLeftBesideOurAnnotationWarns() {
    assertThat(warningsOf(app().withBean(Moved.class).withUserConfiguration(Enabled.class)))
        .singleElement()
        .asString()
        .startsWith("Moved.recover has spring-retry's @Recover")
        .contains("fallback");
  }

  @Test
  void springRetrysAnnotationWarnsOnceNothingEnablesIt() {
    assertThat(warningsOf(app().withBean(Left.class).withUserConfiguration(Enabled.class)))
        .isEmpty();
    assertThat(warningsOf(app().withBean(Left.class)))
        .singleElement()
        .asString()
        .contains("Not retried at all", "without @EnableRetry: Left.call.");
  }

  static class OurFallback {
    @Retryable(fallback = "none")
    @CircuitBreaker(name = "stock")
    public void call() {}

    void none() {}
  }

  static class TheirFallbacks {
    @Retryable
    @CircuitBreaker(name = "stock", fallbackMethod = "any")
    public void hidden() {}

    @Retryable
    @CircuitBreaker(name = "stock", fallbackMethod = "open")
    public void narrow() {}

    void any(Throwable failure) {}

    void open(CallNotPermittedException open) {}
  }

  private static ApplicationContextRunner besideTheirBreaker(String order) {
    return app("retry.advice-order: " + order)
        .withBean(CircuitBreakerConfigurationProperties.class)
        .withUserConfiguration(CircuitBreakerConfiguration.class)
        .withBean(OurFallback.class)
        .withBean(TheirFallbacks.class);
  }

  @Test
  void theirBreakerOutsideOurFallbackWarns() {
    assertThat(warningsOf(besideTheirBreaker("")))
        .singleElement()
        .asString()
        .contains(
            "OurFallback.call",
            "never opens",
            "circuit-breaker",
            "retry.advice-order to 2147483642");
  }

  @Test
  void theirFallbackForEveryExceptionInsideOurRetryWarns() {
    assertThat(warningsOf(besideTheirBreaker("2147483642")))
        .singleElement()
        .asString()
        .contains("TheirFallbacks.hidden", "nothing is ever retried");
  }
}
