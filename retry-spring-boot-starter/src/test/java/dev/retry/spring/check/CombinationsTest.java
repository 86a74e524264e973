package dev.retry.spring.check;

import static dev.retry.spring.fixture.Apps.app;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retry.DoNotRetryException;
import dev.retry.RetryLimitExceededException;
import dev.retry.spring.Retryable;
import dev.retry.spring.fixture.RetryLog;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mockito.Mockito;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;

/** Set-ups that start, but would not do what their author thinks. */
class CombinationsTest {

  @RegisterExtension final RetryLog log = new RetryLog();

  @EnableTransactionManagement
  static class Transactions {}

  private List<String> warningsOf(String yaml, Class<?> bean) {
    app("retry: " + yaml)
        .withUserConfiguration(Transactions.class)
        .withBean(bean)
        .run(context -> assertThat(context).hasNotFailed());
    return log.warnings();
  }

  static class Writes {
    @Retryable(until = "#result")
    @Transactional
    public boolean write() {
      return true;
    }

    @Retryable(until = "#result")
    @Transactional(readOnly = true)
    public boolean read() {
      return true;
    }
  }

  @Test
  void untilOnAReadWriteTransactionWarnsUnlessTheWorkIsIdempotent() {
    assertThat(warningsOf("{defaults.after-commit: retry}", Writes.class)).isEmpty();
    assertThat(warningsOf("{}", Writes.class))
        .singleElement()
        .asString()
        .startsWith("Writes.write has until and a read-write transaction")
        .contains("after-commit: retry");
  }

  static class Cached {
    @Retryable(until = "#result")
    @Cacheable("all")
    public boolean all() {
      return true;
    }

    @Retryable(until = "#result")
    @Cacheable(value = "done", unless = "!#result")
    public boolean done() {
      return true;
    }
  }

  @Test
  void untilWithACacheThatKeepsRejectedResultsWarns() {
    assertThat(warningsOf("{}", Cached.class))
        .singleElement()
        .asString()
        .contains("Cached.all", "@Cacheable", "unless");
  }

  static class Polls {
    @Retryable(strategy = "poll", until = "#result")
    public boolean poll(AtomicInteger polls) {
      return polls.incrementAndGet() < 0;
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"budget", "circuit-breaker"})
  void untilThatOnlyInheritsAProtectionWarnsAndWithNonePollsToTheEnd(String key) {
    String defaults = "{defaults." + key + ": 10%, strategies.poll: {max-attempts: 50";
    app("retry: " + defaults + ", " + key + ": none}}")
        .withBean(Polls.class)
        .run(
            context -> {
              var polls = new AtomicInteger();
              assertThatThrownBy(() -> context.getBean(Polls.class).poll(polls))
                  .isInstanceOf(RetryLimitExceededException.class);
              assertThat(polls).hasValue(50);
            });
    assertThat(log.warnings()).noneMatch(warning -> warning.contains("inherits"));

    assertThat(warningsOf(defaults + "}}", Polls.class))
        .last()
        .asString()
        .startsWith("Polls.poll has until and inherits retry.defaults." + key)
        .contains("retry.strategies.poll." + key + ": none");
  }

  static class Advised {
    @Retryable(fallback = "record")
    public void call() {}

    @Transactional
    public void record() {}

    @Retryable(fallback = "cached")
    public void other() {}

    @Cacheable("answers")
    void cached() {}
  }

  @Test
  void adviceOnAFallbackWarns() {
    assertThat(warningsOf("{}", Advised.class))
        .map(warning -> warning.substring(0, warning.indexOf(", which does not apply")))
        .containsExactly(
            "The fallback Advised.record() has @Transactional",
            "The fallback Advised.cached() has @Cacheable");
  }

  static class Overloads {
    @Retryable(fallback = "answer")
    public void first(String id) {}

    @Retryable(fallback = "answer")
    public void second(int id) {}

    void answer(String id) {}

    void answer(String id, IOException shadowed) {}

    void answer(Exception forTheSecond) {}

    void answer(int id, DoNotRetryException hardStop) {}
  }

  @Test
  void anOverloadThatCanNeverRunWarns() {
    assertThat(warningsOf("{}", Overloads.class))
        .map(warning -> warning.substring(0, warning.indexOf(" can never run")))
        .containsExactlyInAnyOrder(
            "The fallback Overloads.answer(String, IOException)",
            "The fallback Overloads.answer(int, DoNotRetryException)");
  }

  static class IdleTypes {
    @Retryable(
        fallback = "answer",
        fallbackOn = {AssertionError.class, IOException.class})
    public void call() {}

    void answer(RetryLimitExceededException limit) {}
  }

  @Test
  void aTypeInFallbackOnThatCanNeverBeAnsweredWarns() {
    assertThat(warningsOf("{}", IdleTypes.class))
        .satisfiesExactly(
            warning -> assertThat(warning).contains("AssertionError", "never answers an Error"),
            warning -> assertThat(warning).contains("IOException", "only takes a limit"));
  }

  @Test
  void aMockNeedsNoProxyButAnyOtherReadyMadeBeanDoes() {
    for (Cached bean : List.of(Mockito.mock(Cached.class), new Cached())) {
      assertThat(log.warnings()).isEmpty();
      app()
          .withBean("cached", Cached.class)
          .withInitializer(
              context ->
                  context.addBeanFactoryPostProcessor(
                      beans -> beans.registerSingleton("cached", bean)))
          .run(context -> assertThat(context).hasNotFailed());
    }
    assertThat(log.warnings()).singleElement().asString().contains("no proxy");
  }
}
