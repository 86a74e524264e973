package dev.retry.spring.method;

import static dev.retry.spring.fixture.Apps.app;
import static dev.retry.spring.fixture.Apps.waits;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retry.FinishedCall;
import dev.retry.spring.Retries;
import dev.retry.spring.Retryable;
import dev.retry.spring.fixture.Events;
import dev.retry.spring.fixture.Flaky;
import jakarta.validation.ConstraintViolationException;
import jakarta.validation.constraints.Positive;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.annotation.Aspect;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.context.annotation.Bean;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.validation.annotation.Validated;
import org.springframework.validation.beanvalidation.MethodValidationPostProcessor;

/** Where the retry sits among other advice. */
class OtherAdviceTest {

  @Validated
  static class Catalogue {
    @Retryable
    @Cacheable(cacheNames = "items", key = "#id")
    public String cached(int id, Flaky flaky) {
      return flaky.call();
    }

    @Retryable
    public String validated(@Positive int id, Flaky flaky) {
      return flaky.call();
    }

    @Retryable
    @PreAuthorize("@gate.allows()")
    public String secured(Flaky flaky) {
      return flaky.call();
    }

    @Retryable
    public String traced(String text, Flaky flaky) {
      return text + flaky.call();
    }
  }

  public static class Gate {
    final List<Integer> asked = new ArrayList<>();
    boolean open = true;

    public boolean allows() {
      asked.add(Retries.currentAttempt());
      return open;
    }
  }

  @Aspect
  static class Tracing {
    final List<Integer> seen = new ArrayList<>();

    @Around("execution(* traced(..)) && args(text, flaky)")
    Object trace(ProceedingJoinPoint call, String text, Flaky flaky) throws Throwable {
      seen.add(Retries.currentAttempt());
      return call.proceed(new Object[] {text + ">", flaky});
    }
  }

  @EnableCaching
  @EnableMethodSecurity
  static class Everything {
    @Bean
    static MethodValidationPostProcessor validation() {
      return new MethodValidationPostProcessor();
    }

    @Bean
    CacheManager caches() {
      return new ConcurrentMapCacheManager();
    }
  }

  private final ApplicationContextRunner app =
      app()
          .withUserConfiguration(Everything.class)
          .withBean("gate", Gate.class)
          .withBean(Tracing.class)
          .withBean(Catalogue.class);

  @Test
  void theResultOfARetriedCallIsCachedAndAHitStillCountsAsACall() {
    app.run(
        context -> {
          Flaky flaky = new Flaky(2);
          assertThat(context.getBean(Catalogue.class).cached(1, flaky)).isEqualTo("ok");
          assertThat(context.getBean(Catalogue.class).cached(1, flaky)).isEqualTo("ok");
          assertThat(flaky.calls()).isEqualTo(3);
          assertThat(context.getBean(Events.class).finishes)
              .extracting(FinishedCall::attempts)
              .containsExactly(3, 1);
        });
  }

  @Test
  void anInvalidArgumentIsAHardStop() {
    app.run(
        context -> {
          Catalogue catalogue = context.getBean(Catalogue.class);
          assertThatThrownBy(() -> catalogue.validated(0, new Flaky(0)))
              .isInstanceOf(ConstraintViolationException.class);
          assertThat(waits(context)).isEmpty();
          assertThat(catalogue.validated(1, new Flaky(2))).isEqualTo("ok");
        });
  }

  @Test
  void securityIsCheckedOnceOutsideTheRetry() {
    app.run(
        context -> {
          SecurityContextHolder.getContext()
              .setAuthentication(new TestingAuthenticationToken("user", "", "ROLE_USER"));
          try {
            Gate gate = context.getBean(Gate.class);
            assertThat(context.getBean(Catalogue.class).secured(new Flaky(2))).isEqualTo("ok");
            gate.open = false;
            assertThatThrownBy(() -> context.getBean(Catalogue.class).secured(new Flaky(0)))
                .isInstanceOf(AccessDeniedException.class);
            assertThat(gate.asked).containsExactly(0, 0);
          } finally {
            SecurityContextHolder.clearContext();
          }
        });
  }

  @Test
  void anAspectWithoutAnOrderSeesEveryAttemptWithTheOriginalArguments() {
    app.run(
        context -> {
          assertThat(context.getBean(Catalogue.class).traced("a", new Flaky(2))).isEqualTo("a>ok");
          assertThat(context.getBean(Tracing.class).seen).containsExactly(1, 2, 3);
        });
  }

  @Test
  void adviceOrderMovesTheRetryOutsideSecurity() {
    app.withPropertyValues("retry.advice-order=0")
        .run(
            context -> {
              assertThat(context.getBean(Catalogue.class).secured(new Flaky(2))).isEqualTo("ok");
              assertThat(context.getBean(Gate.class).asked).containsExactly(1, 2, 3);
            });
  }

  static class Shapes {
    @Retryable
    String mixed(Flaky flaky, long id, char letter, String... rest) {
      return flaky.call() + id + letter + rest.length;
    }

    @Retryable
    int appends(List<String> list) throws IOException {
      list.add("attempt");
      if (list.size() < 3) {
        throw new IOException();
      }
      return list.size();
    }

    @Retryable
    void recordsItsCallers(List<String> frames) {
      StackWalker.getInstance(StackWalker.Option.SHOW_REFLECT_FRAMES)
          .forEach(frame -> frames.add(frame.getMethodName()));
    }
  }

  @Test
  void asTheLastAdviceTheRetryCallsAnySignatureWithoutReflection() {
    app()
        .withBean(Shapes.class)
        .run(
            context -> {
              Shapes shapes = context.getBean(Shapes.class);
              List<String> frames = new ArrayList<>();

              shapes.recordsItsCallers(frames);

              assertThat(frames)
                  .contains("attempt")
                  .doesNotContain("invokeJoinpointUsingReflection");
              assertThat(shapes.mixed(new Flaky(2), 7, 'x', "a", "b")).isEqualTo("ok7x2");
              assertThat(shapes.appends(new ArrayList<>()))
                  .as("each attempt gets the same list")
                  .isEqualTo(3);
            });
  }
}
