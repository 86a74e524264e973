package dev.retry.benchmarks.annotated;

import dev.retry.benchmarks.contest.Contestant;
import dev.retry.benchmarks.contest.Flaky;
import dev.retry.spring.autoconfigure.RetryAutoConfiguration;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.List;
import org.springframework.aop.Advisor;
import org.springframework.aop.support.AopUtils;
import org.springframework.boot.Banner;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.resilience.annotation.EnableResilientMethods;
import org.springframework.retry.annotation.EnableRetry;
import org.springframework.retry.backoff.Sleeper;

/** A Spring Boot application in which one contestant is switched on, without waits. */
public final class Application implements AutoCloseable {

  private final Contestant contestant;
  private final ConfigurableApplicationContext context;

  /** Starts with one {@link Service}, and with or without a transaction manager. */
  public Application(Contestant contestant, boolean transactionManager) {
    this(
        contestant,
        transactionManager
            ? List.of(Service.annotatedFor(contestant), WithTransactionManager.class)
            : List.of(Service.annotatedFor(contestant)));
  }

  /** Starts with one bean of each class, and with these further properties. */
  public Application(Contestant contestant, List<Class<?>> beans, String... properties) {
    this.contestant = contestant;
    this.context =
        new SpringApplicationBuilder(Common.class, configuration(contestant))
            .bannerMode(Banner.Mode.OFF)
            .properties(
                "retry.defaults.type=always",
                "retry.defaults.max-attempts=" + Contestant.ATTEMPTS,
                "resilience4j.retry.instances.contest.wait-duration=0",
                "resilience4j.retry.instances.contest.max-attempts=" + Contestant.ATTEMPTS)
            .properties(properties)
            .initializers(
                starting -> beans.forEach(((GenericApplicationContext) starting)::registerBean))
            .run();
  }

  /** Returns the bean of this type, and throws if no advice is around it. */
  public <T> T proxied(Class<T> type) {
    T bean = context.getBean(type);
    if (!AopUtils.isAopProxy(bean)) {
      throw new IllegalStateException(contestant.label() + " has made no proxy for " + type);
    }
    return bean;
  }

  /**
   * Throws unless every service retries and Retry counts its calls, since a time would then mean
   * nothing.
   */
  public void verify() {
    for (Service service : context.getBeansOfType(Service.class).values()) {
      service.use(new Flaky(Contestant.ATTEMPTS - 1, 1));
      service.call();
    }
    if (contestant == Contestant.RETRY) {
      context.getBean(MeterRegistry.class).get("retry.calls").meter();
    }
  }

  @Override
  public void close() {
    context.close();
  }

  private static Class<?> configuration(Contestant contestant) {
    return switch (contestant) {
      case FLOOR -> WithFloor.class;
      case RETRY -> WithRetry.class;
      case SPRING -> WithSpring.class;
      case SPRING_RETRY -> WithSpringRetry.class;
      case RESILIENCE4J -> WithResilience4j.class;
      case FAILSAFE -> throw new IllegalArgumentException("Failsafe has no Spring configuration");
    };
  }

  @ImportAutoConfiguration(AopAutoConfiguration.class)
  static class Common {
    @Bean
    MeterRegistry meterRegistry() {
      return new SimpleMeterRegistry();
    }
  }

  static class WithFloor {
    @Bean
    Advisor loop() {
      return LoopAdvice.advisor();
    }
  }

  @ImportAutoConfiguration(RetryAutoConfiguration.class)
  static class WithRetry {}

  @EnableResilientMethods
  static class WithSpring {}

  @EnableRetry
  static class WithSpringRetry {
    /** Without this, spring-retry's annotation would turn a wait of zero into a millisecond. */
    @Bean
    Sleeper sleeper() {
      return millis -> {};
    }
  }

  @ImportAutoConfiguration(
      io.github.resilience4j.springboot.retry.autoconfigure.RetryAutoConfiguration.class)
  static class WithResilience4j {}
}
