package dev.retry.durable.together;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/**
 * The settings of one scenario. The defaults suit a hurried caller, and must not reach stored
 * calls.
 *
 * @param storedAttempts the stored calls' own limit, or 0 if they have only a time limit
 * @param maxConcurrent 0 if there is none
 * @param repeatsCommits whether {@code after-commit} is {@code retry}
 */
record DrawnSettings(
    List<String> properties, int storedAttempts, int maxConcurrent, boolean repeatsCommits) {

  static DrawnSettings draw(Random random) {
    String afterCommit = List.of("warn", "stop", "stop", "retry").get(random.nextInt(4));
    int storedAttempts = List.of(0, 3, 50).get(random.nextInt(3));
    int maxConcurrent = random.nextInt(3);
    List<String> all =
        new ArrayList<>(
            List.of(
                "shutdown-grace=10ms",
                "durable.recover-after=3s",
                "defaults.delay=2ms",
                "defaults.after-commit=" + afterCommit,
                "defaults.max-concurrent=" + (maxConcurrent == 0 ? "none" : maxConcurrent),
                "strategies.waiting.delay=1ms",
                "strategies.busy.retry-on=" + Dependency.Busy.class.getName(),
                "strategies.stored."
                    + (storedAttempts == 0
                        ? "give-up-after=1h"
                        : "max-attempts=" + storedAttempts)));
    for (String optional :
        List.of(
            "defaults.max-attempts=" + (1 + random.nextInt(3)),
            "defaults.give-up-after=50ms",
            "defaults.budget=10% defaults.budget-tokens=1",
            "defaults.max-retry-after=1ms",
            "defaults.attempt-timeout=25ms",
            "defaults.circuit-breaker=50% defaults.circuit-window=4 defaults.circuit-open-for=20ms",
            "defaults.share-retry-after=true",
            "strategies.waiting.cases=busy strategies.stored.cases=busy",
            "strategies.stored.budget=100% strategies.stored.budget-tokens=200",
            "strategies.waiting.max-attempts=5")) {
      if (random.nextBoolean()) {
        all.addAll(Arrays.asList(optional.split(" ", -1)));
      }
    }
    all.replaceAll("retry."::concat);
    return new DrawnSettings(all, storedAttempts, maxConcurrent, afterCommit.equals("retry"));
  }
}
