package dev.retry.spring.check;

import static dev.retry.spring.fixture.Apps.app;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retry.DoNotRetryException;
import dev.retry.RetryLimitExceededException;
import dev.retry.spring.Retryable;
import dev.retry.spring.fixture.RetryLog;
import java.io.EOFException;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mockito.Mockito;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.Caching;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.context.annotation.Bean;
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

  static class Grouped {
    @Retryable(until = "#result")
    @Caching(cacheable = {@Cacheable(value = "done", unless = "!#result"), @Cacheable("all")})
    public boolean all() {
      return true;
    }
  }

  @Test
  void aCacheableInsideCachingCountsToo() {
    assertThat(warningsOf("{}", Grouped.class)).singleElement().asString().contains("unless");
  }

  @EnableCaching(order = 0)
  static class CacheOutside {
    @Bean
    CacheManager caches() {
      return new ConcurrentMapCacheManager();
    }
  }

  @Test
  void aCacheOutsideTheRetrySeesNoRejectedResult() {
    app()
        .withUserConfiguration(CacheOutside.class)
        .withBean(Cached.class)
        .run(context -> assertThat(context).hasNotFailed());
    assertThat(log.warnings()).isEmpty();
  }

  static class Chained {
    @Retryable(fallback = "replica")
    public void primary() {}

    @Retryable
    public void replica() {}
  }

  @Test
  void aFallbackThatIsItselfRetryableWarns() {
    assertThat(warningsOf("{}", Chained.class))
        .singleElement()
        .asString()
        .startsWith("The fallback Chained.replica() has @Retryable, which does not apply");
  }

  static class NeverChosen {
    @Retryable(fallback = "stopped", doNotRetryOn = IOException.class)
    public void stops() {}

    void stopped(EOFException byTheAnnotation) {}

    void stopped(SQLException byTheEntry) {}

    void stopped(Exception runs) {}

    @Retryable(fallback = "parked", fallbackOn = IOException.class)
    public void parks() {}

    void parked(RetryLimitExceededException runs) {}

    void parked(EOFException runs) {}

    void parked(TimeoutException notInFallbackOn) {}

    @Retryable(fallback = "any", fallbackOn = Throwable.class)
    public void all(int id) {}

    void any(int id, Exception runs) {}

    void any(int id, AssertionError error) {}

    @Retryable(fallback = "limited")
    public void limits(int id) {}

    void limited(RetryLimitExceededException runs) {}

    void limited(int id, IOException runs) {}

    void limited(int id, RuntimeException widerThanEveryLimit) {}
  }

  @Test
  void soDoesOneWhoseFailureNeverGetsToIt() {
    assertThat(warningsOf("{defaults.do-not-retry-on: java.sql.SQLException}", NeverChosen.class))
        .map(warning -> warning.replaceAll(".*NeverChosen.| can never run.*", ""))
        .containsExactlyInAnyOrder(
            "stopped(EOFException)",
            "stopped(SQLException)",
            "parked(TimeoutException)",
            "any(int, AssertionError)",
            "limited(int, RuntimeException)");
  }

  static class Misfits {
    @Retryable(fallback = "answer")
    public String call(int id) {
      return "";
    }

    String answer(int id, Exception runs) {
      return answer("an ordinary overload");
    }

    String answer(String text) {
      return text;
    }

    String answer(long id, IOException otherParameters) {
      return "";
    }

    String answer(SQLException comesFirst, int id) {
      return "";
    }

    void answer(TimeoutException returnsNothing) {}
  }

  @Test
  void soDoesOneForAFailureThatFitsNoMethod() {
    assertThat(warningsOf("{}", Misfits.class))
        .map(warning -> warning.replaceAll(".*Misfits.(?=answer)| can never run.*", ""))
        .containsExactlyInAnyOrder(
            "answer(long, IOException)", "answer(SQLException, int)", "answer(TimeoutException)");
  }

  static class Unanswered {
    @Retryable(
        fallback = "answer",
        fallbackOn = {IOException.class, SQLException.class})
    public void call() {}

    void answer(IOException failure) {}
  }

  @Test
  void aTypeInFallbackOnThatNoOverloadTakesWarns() {
    assertThat(warningsOf("{}", Unanswered.class))
        .singleElement()
        .asString()
        .contains("names java.sql.SQLException", "Add an overload");
  }
}
