package dev.retry.benchmarks.outage;

import static dev.retry.Strategy.constant;
import static dev.retry.Strategy.maxAttempts;
import static java.time.Duration.ofSeconds;

import dev.retry.Retry;
import dev.retry.RetryBudget;
import dev.retry.benchmarks.contest.Flaky;
import dev.retry.benchmarks.report.Table;
import dev.retry.benchmarks.report.Targets;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToDoubleFunction;

/** What a budget of 10% saves in an outage, and what it costs in a fault that retries can hide. */
final class Budgets {

  private static final BadTime MINUTE = new BadTime(60);

  private final Table table = new Table("3 attempts", "Situation", "No budget", "Budget of 10%");
  private final Targets targets;

  Budgets(Targets targets) {
    this.targets = targets;
  }

  Plot compare() {
    String row = "attempts per call in a 60 s outage at 100 calls/s";
    targets.under(row, add(row, "%.3f", budget -> attemptsPerCall(100, budget)), 1.01);
    row = "attempts per call in a 60 s outage at 1 call/s";
    targets.under(row, add(row, "%.3f", budget -> attemptsPerCall(1, budget)), 1.3);
    row = "retries of 4,000 calls in 4 s, each attempt failing after 2 s";
    targets.atMost(row, add(row, "%,.0f", Budgets::retriesOfSlowFailures), 35);
    row = "the same, failing at once, with waits of 3 s";
    targets.atMost(row, add(row, "%,.0f", Budgets::retriesAfterLongWaits), 35);
    row = "calls that succeed: 200 at once, each failing once";
    targets.exactly("% of " + row, add(row, "%.1f%%", Budgets::successInABlip), 100);
    row = "calls that succeed when 20% of attempts fail";
    double percent = add(row, "%.1f%%", Budgets::successWhenFlaky);
    // Three attempts allow 99.2% on average, so the target has that precision.
    targets.atLeast("% of " + row, Math.round(10 * percent) / 10.0, 99.2);
    table.print();
    return Plot.ofRemedy(
        "A 60 s outage at 100 calls/s, 3 attempts",
        "requests per second",
        "a budget",
        steady(100, MINUTE, 1, false).load(MINUTE.withCalm()),
        steady(100, MINUTE, 1, true).load(MINUTE.withCalm()));
  }

  /** Returns the figure with a budget. */
  private double add(String situation, String format, ToDoubleFunction<Boolean> scenario) {
    double with = scenario.applyAsDouble(true);
    table.row(
        situation, Table.text(format, scenario.applyAsDouble(false)), Table.text(format, with));
    return with;
  }

  private static double attemptsPerCall(int callsPerSecond, boolean budget) {
    return steady(callsPerSecond, MINUTE, 1, budget).begunIn(MINUTE).attemptsPerCall();
  }

  private static double successWhenFlaky(boolean budget) {
    var time = new BadTime(600);
    return steady(100, time, 0.2, budget).begunIn(time).percentSucceeded();
  }

  private static Traffic steady(
      int callsPerSecond, BadTime time, double failureRate, boolean budget) {
    var world = new World(1);
    return Traffic.run(
        world,
        with(budget, world.retry()),
        callsPerSecond * time.withCalm(),
        time.withCalm(),
        attempt ->
            world.request(() -> !(time.contains(world.seconds()) && world.happens(failureRate))));
  }

  private static double retriesOfSlowFailures(boolean budget) {
    var world = new World(1);
    return Traffic.run(world, with(budget, world.retry()), 4000, 4, attempt -> failLate(world))
        .retries();
  }

  private static CompletableFuture<Boolean> failLate(World world) {
    var response = new CompletableFuture<Boolean>();
    world.after(ofSeconds(2), () -> response.completeExceptionally(Flaky.FAILURE));
    return response;
  }

  private static double retriesAfterLongWaits(boolean budget) {
    var world = new World(1);
    Retry.Builder settings = with(budget, world.retry(maxAttempts(3, constant(ofSeconds(3)))));
    return Traffic.run(world, settings, 4000, 4, attempt -> world.request(() -> false)).retries();
  }

  private static double successInABlip(boolean budget) {
    var world = new World(1);
    Retry.Builder settings = with(budget, world.retry());
    return Traffic.run(
            world, settings, 200, 0, attempt -> world.request(() -> attempt.number() > 1))
        .percentSucceeded();
  }

  private static Retry.Builder with(boolean budget, Retry.Builder settings) {
    return budget ? settings.budget(RetryBudget.of(0.1)) : settings;
  }
}
