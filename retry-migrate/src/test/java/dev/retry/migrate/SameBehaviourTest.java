package dev.retry.migrate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.migrate.RunningShop.Observed;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs one application on spring-retry and, after the recipe, on Retry, and compares each call. */
@Tag("slow")
class SameBehaviourTest {

  /** The attributes of one {@code @Retryable} each. */
  private static final List<String> POLICIES =
      List.of(
          "",
          "IOException.class",
          "value = {IOException.class, IllegalStateException.class}, maxAttempts = 1",
          "include = IOException.class, retryFor = IOException.class",
          "retryFor = Throwable.class",
          "exclude = {IllegalArgumentException.class}",
          "noRetryFor = IOException.class, retryFor = {}",
          "retryFor = FileNotFoundException.class, noRetryFor = IOException.class",
          "retryFor = Exception.class, noRetryFor = IllegalArgumentException.class",
          "retryFor = IOException.class, noRetryFor = IOException.class",
          "exceptionExpression = \"message == 'busy'\"",
          "retryFor = IOException.class, exceptionExpression = \"#{@tuning.likes(#root)}\"",
          "noRetryFor = IOException.class, exceptionExpression = \"cause != null\"",
          "maxAttempts = Tuning.MANY, backoff = @Backoff(Tuning.MANY * 100L)",
          "maxAttempts = Byte.SIZE, backoff = @Backoff(delay = 0)",
          "maxAttempts = 9, backoff = @Backoff(delay = 500, multiplier = 2)",
          "maxAttempts = 5, backoff = @Backoff(delay = 1000, multiplier = 1.5, maxDelay = 3000)",
          "backoff = @Backoff(delay = 60_000, multiplier = 2)",
          "backoff = @Backoff(delay = 60_000)",
          "maxAttempts = 9, backoff = @Backoff(multiplier = 2, maxDelay = Long.MAX_VALUE)",
          "maxAttemptsExpression = \"@tuning.tries\", backoff = @Backoff(multiplier = 2, maxDelay = Long.MAX_VALUE)",
          "maxAttempts = 6, backoff = @Backoff(delay = 5000, multiplier = 2, maxDelay = 5000)",
          "backoff = @Backoff(delay = 700, multiplier = 0.5)",
          "backoff = @Backoff(delay = 700, maxDelay = 700, random = true)",
          "maxAttemptsExpression = \"4\", backoff = @Backoff(delayExpression = \"#{250}\")",
          "maxAttemptsExpression = \"${tries}\", backoff = @Backoff(delayExpression = \"${none:70}\")",
          "maxAttemptsExpression = \"#{${tries}}\", backoff = @Backoff(delayExpression = \"#{'${pause}'}\", multiplierExpression = \"${factor}\", maxDelayExpression = \"${cap}\")",
          "backoff = @Backoff(delayExpression = \"${pause}\", maxDelayExpression = \"${cap}\")",
          "maxAttempts = 6, backoff = @Backoff(delayExpression = \"${pause}\", multiplier = 2, maxDelay = 900)",
          "backoff = @Backoff(delayExpression = \"${long-pause}\", multiplier = 2)",
          "backoff = @Backoff(delayExpression = \"${product}\")",
          "maxAttemptsExpression = \"#{${tries} + 1}\"",
          "maxAttemptsExpression = \"@tuning.tries\", backoff = @Backoff(delayExpression = \"#{@tuning.tries * 10}\", multiplier = 2, maxDelayExpression = \"#{@tuning.tries * 30}\")");

  private static final String RECOVERIES =
      """
      @Component class Overloads {
        @Retryable(IOException.class) public String get(Callable<?> work, String id, int n) throws Exception { return "" + work.call(); }
        @Retryable public void run(Callable<?> work, String... failure) throws Exception { work.call(); }
        @Retryable public List<String> list(Callable<?> work) throws Exception { return List.of("" + work.call()); }
        @Retryable(notRecoverable = IllegalArgumentException.class) public String fussy(Callable<?> work) throws Exception { return "" + work.call(); }
        @Retryable public <T extends CharSequence> T generic(Callable<T> work, String id) throws Exception { return work.call(); }
        @Recover String shorter(IOException e, Callable<?> work) { return "short"; }
        @Recover private String longer(IOException e, Object work, CharSequence id) { return "long " + id; }
        @Recover public String missing(FileNotFoundException e) { return "missing"; }
        @Recover String unfit(IllegalStateException e, String other) { return "unfit"; }
        @Recover String last() { return "last"; }
        @Recover void quiet(IOException e) {}
        @Recover void loud(Throwable e, Callable<?> work) throws Throwable { throw new ExecutionException(e); }
        @Recover List<Integer> numbers(Exception e, Callable<?> work) { return List.of(1); }
        @Recover List<String> texts(Exception e, Callable<?> work) { return List.of("text"); }
        @Recover CharSequence chars(Exception e) { return "chars"; }
      }
      @Component class Named {
        @Retryable(recover = "b") public Object get(Callable<?> work) throws Exception { return work.call(); }
        @Retryable(recover = "c") public int count(Callable<?> work, int n) { return Tuning.unchecked(work).hashCode(); }
        @Recover Object a(Exception e, Callable<?> work) { return "a"; }
        @Recover Object b(IOException e, Callable<?> work) { return "b1"; }
        @Recover Object b(RuntimeException e, Callable<?> work) { return "b2"; }
        @Recover int c(Exception e, Callable<?> work, int n) throws TimeoutException { throw new TimeoutException(); }
      }
      @Component @Retryable(maxAttempts = 2) class WholeClass {
        public Object get(Callable<?> work) throws Exception { return work.call(); }
        Object hidden(Callable<?> work) throws Exception { return work.call(); }
        @Retryable(maxAttempts = 4) public Object own(Callable<?> work) throws Exception { return work.call(); }
        @Recover Object answer(Exception e, Callable<?> work) { return "answer " + e.getClass(); }
      }
      class Base { public Object inherited(Callable<?> work) throws Exception { return work.call(); } }
      @Component @Retryable class Derived extends Base {
        public Object get(Callable<?> work) throws Exception { return work.call(); }
      }
      interface Api { @Retryable Object get(Callable<?> work) throws Exception; }
      @Component class Client implements Api {
        public Object get(Callable<?> job) throws Exception { return job.call(); }
        @Recover public Object answer(IOException e, Callable<?> work) { return "client"; }
      }
      @Component class Random {
        @Retryable(maxAttempts = 50, backoff = @Backoff(delay = 100, maxDelay = 200))
        public Object uniform(Callable<?> work) throws Exception { return work.call(); }
        @Retryable(maxAttempts = 5, backoff = @Backoff(delay = 100, multiplier = 3, maxDelay = 1000, random = true))
        public Object growing(Callable<?> work) throws Exception { return work.call(); }
      }
      """;

  private static final List<Exception> FAILURES =
      List.of(
          new IOException("busy"),
          new FileNotFoundException(),
          new TimeoutException(),
          new IllegalStateException("busy"),
          new IllegalArgumentException(new IOException()),
          new IOException(new IllegalArgumentException()),
          new UncheckedIOException(new FileNotFoundException()));

  private static final Map<String, String> CALLS = new TreeMap<>();
  private static Workspace workspace;
  private static RunningShop before;
  private static RunningShop after;

  @BeforeAll
  static void startBoth(@TempDir Path directory) throws Exception {
    var policies =
        new StringBuilder("@org.springframework.stereotype.Component class Policies {\n");
    for (int i = 0; i < POLICIES.size(); i++) {
      policies.append(
          "  @Retryable(%s)\n  public Object m%d(Callable<?> work) throws Exception { return work.call(); }\n"
              .formatted(POLICIES.get(i), i));
      CALLS.put("policies.m" + i, POLICIES.get(i));
    }
    workspace =
        new Workspace(directory.resolve("repository"))
            .with(
                Workspace.YAML,
                "tries: 5\npause: 200\nlong-pause: 40000\nfactor: 2\ncap: 1000\nproduct: 2*30\n")
            .withClass("Policies", policies + "}\n")
            .withClass(
                "Recoveries", "import org.springframework.stereotype.Component;\n" + RECOVERIES)
            .withClass(
                "Tuning",
                """
                @org.springframework.stereotype.Component
                public class Tuning {
                  static final int MANY = 2 * 3;
                  public int getTries() { return 4; }
                  public boolean likes(Exception failure) { return failure.getCause() == null; }
                  static Object unchecked(Callable<?> work) {
                    try { return work.call(); } catch (Exception e) { throw new IllegalStateException(e); }
                  }
                }
                """);
    before = new RunningShop(workspace, directory.resolve("before"));
    after = new RunningShop(workspace.migrate(), directory.resolve("after"));
  }

  @AfterAll
  static void stopBoth() throws IOException {
    before.close();
    after.close();
  }

  static Stream<String> calls() {
    return Stream.concat(
        CALLS.keySet().stream(),
        Stream.of(
            "overloads.get",
            "overloads.run",
            "overloads.list",
            "overloads.fussy",
            "overloads.generic",
            "named.get",
            "named.count",
            "wholeClass.get",
            "wholeClass.hidden",
            "wholeClass.own",
            "derived.get",
            "derived.inherited",
            "client.get"));
  }

  @Test
  void nothingIsLeftOnSpringRetry() {
    assertThat(workspace.files.values()).noneMatch(text -> text.contains("springframework.retry"));
  }

  @ParameterizedTest
  @MethodSource("calls")
  void theAttemptsWaitsAndOutcomeStay(String call) throws Exception {
    List<Observed> expected = new ArrayList<>();
    List<Observed> actual = new ArrayList<>();
    for (Exception failure : FAILURES) {
      Observed old = before.call(call, failure);
      // The one difference that the report names: without a fitting recovery, the failure itself.
      String outcome =
          old.outcome().replace("ExhaustedRetryException", failure.getClass().getSimpleName());
      expected.add(new Observed(old.attempts(), old.waits(), outcome));
      actual.add(after.call(call, failure));
    }
    assertThat(actual).as(CALLS.getOrDefault(call, call)).isEqualTo(expected);
  }

  @Test
  void randomWaitsKeepTheirRanges() throws Exception {
    for (RunningShop shop : List.of(before, after)) {
      List<Long> uniform = shop.call("random.uniform", new IOException()).waits();
      assertThat(uniform).hasSize(49).allMatch(wait -> wait >= 100 && wait < 200);
      assertThat(uniform.stream().distinct()).hasSizeGreaterThan(1);
      List<Long> growing = shop.call("random.growing", new IOException()).waits();
      assertThat(growing.get(0)).isBetween(100L, 300L);
      assertThat(growing.get(1)).isBetween(300L, 900L);
      assertThat(growing.get(2)).isBetween(900L, 1000L);
      assertThat(growing.get(3)).isEqualTo(1000L);
    }
  }
}
