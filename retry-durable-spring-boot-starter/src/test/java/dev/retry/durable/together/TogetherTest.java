package dev.retry.durable.together;

import static dev.retry.durable.fixture.Apps.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.FinishedCall;
import dev.retry.Outcome;
import dev.retry.durable.fixture.Db;
import dev.retry.durable.together.PlannedCall.Behaviour;
import dev.retry.durable.together.PlannedCall.Kind;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What must hold for any combination of settings, failures and events. The property {@code
 * together.scenarios} sets the number of seeds on H2.
 */
class TogetherTest {

  static LongStream seeds() {
    return LongStream.rangeClosed(1, Integer.getInteger("together.scenarios", 6));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theFeaturesHoldTogether(long seed) {
    check(seed, Db.h2());
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(longs = {101, 102, 103, 104, 105, 106})
  @EnabledIfEnvironmentVariable(named = "RETRY_TEST_POSTGRES_URL", matches = ".+")
  void theyHoldTogetherOnPostgres(long seed) {
    check(seed, Db.postgres());
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(longs = {201, 202, 203, 204, 205, 206})
  @EnabledIfEnvironmentVariable(named = "RETRY_TEST_MARIADB_URL", matches = ".+")
  void theyHoldTogetherOnMariaDb(long seed) {
    check(seed, Db.mariaDb());
  }

  private static void check(long seed, Db db) {
    try (var scenario = new Scenario(seed, db)) {
      scenario.play();
      for (PlannedCall call : scenario.planned) {
        String story = "seed " + seed + ", " + call + ", under " + scenario.settings;
        endsOnce(scenario, call, story);
        repeatsNoWrite(scenario, call, story);
        if (call.isStored() && !call.cancelled) {
          endsOnlyByItsOwnLimits(scenario, call, story);
        }
      }
      linesRunInOrder(scenario);
      if (scenario.settings.maxConcurrent() > 0) {
        assertThat(scenario.dependency.mostAtOnce)
            .hasValueLessThanOrEqualTo(scenario.settings.maxConcurrent());
      }
      callsSucceedAgain(scenario);
    }
  }

  private static List<FinishedCall> endsOf(Scenario scenario, PlannedCall call) {
    return scenario.dependency.endsById.getOrDefault(
        scenario.dependency.idsByName.getOrDefault(call.name, ""), List.of());
  }

  private static int writesOf(Scenario scenario, PlannedCall call) {
    return Collections.frequency(scenario.db.effects(), call.name);
  }

  private static void endsOnce(Scenario scenario, PlannedCall call, String story) {
    if (call.isStored()) {
      assertThat(call.returned).as(story).isCompletedWithValue(null);
    }
    if (!call.cancelled && (call.isStored() || call.attempts.get() > 0)) {
      // Listeners hear of a stored call's end just after its row is written.
      eventually(() -> assertThat(endsOf(scenario, call)).as(story).isNotEmpty());
    }
    assertThat(scenario.dependency.endsById.values()).as(story).allMatch(ends -> ends.size() == 1);
    assertThat(call.fallbacks).as(story).hasValueLessThanOrEqualTo(1);
  }

  private static void repeatsNoWrite(Scenario scenario, PlannedCall call, String story) {
    boolean succeeded =
        endsOf(scenario, call).stream().anyMatch(end -> end.outcome() == Outcome.SUCCESS);
    boolean commitsEarly = call.failures.contains(Behaviour.COMMIT_AND_FAIL);
    int most = scenario.settings.repeatsCommits() ? call.attempts.get() : 1;
    if (call.cancelled && !commitsEarly) {
      most = 0;
    }
    assertThat(writesOf(scenario, call)).as(story).isBetween(succeeded ? 1 : 0, most);
  }

  private static void endsOnlyByItsOwnLimits(Scenario scenario, PlannedCall call, String story) {
    FinishedCall end = endsOf(scenario, call).get(0);
    int limit = scenario.settings.storedAttempts();
    switch (end.outcome()) {
      case SUCCESS -> {}
      case HARD_STOP ->
          assertThat(call.failures)
              .as(story)
              .containsAnyOf(Behaviour.HARD_STOP, Behaviour.COMMIT_AND_FAIL);
      case ATTEMPTS_EXHAUSTED -> assertThat(limit).as(story).isBetween(1, end.attempts());
      default -> throw new AssertionError(story + " ended with " + end);
    }
  }

  private static void linesRunInOrder(Scenario scenario) {
    scenario.dependency.attemptsInLines.stream()
        .collect(Collectors.groupingBy(call -> call.key))
        .values()
        .forEach(line -> assertThat(line).map(scenario.planned::indexOf).isSorted());
  }

  /** A circuit may be open at first, so a waiting caller tries until it gets through. */
  private static void callsSucceedAgain(Scenario scenario) {
    var number = new AtomicInteger();
    for (Kind kind : Kind.values()) {
      for (String key : List.of("key 0", "key 1", "key 2")) {
        eventually(
            () -> {
              var call =
                  new PlannedCall("later " + number.incrementAndGet(), kind, key, false, List.of());
              scenario.planned.add(call);
              scenario.make(call);
              scenario.awaitAllEnded();
              assertThat(call.returned).isCompletedWithValue(null);
              assertThat(writesOf(scenario, call)).isEqualTo(1);
            });
      }
    }
  }
}
