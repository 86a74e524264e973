package dev.retry.spring.runners;

import static java.time.Duration.ofDays;

import dev.retry.spring.runners.scenarios.KeyScenarios;
import dev.retry.spring.runners.scenarios.OutageScenarios;
import dev.retry.spring.runners.scenarios.OutcomeScenarios;
import dev.retry.spring.runners.scenarios.PlaceScenarios;
import dev.retry.spring.runners.scenarios.StopScenarios;
import dev.retry.test.VirtualClock;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.support.GenericApplicationContext;

/** Runs the scenarios that hold for every return type through one of them. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class Suite<S>
    implements OutcomeScenarios, StopScenarios, OutageScenarios, KeyScenarios, PlaceScenarios {

  private final Class<S> service;
  private App shared;

  protected Suite(Class<S> service) {
    this.service = service;
  }

  /** See {@link App.Caller}. */
  protected abstract Future<?> start(S bean, Kind kind, Work work) throws Exception;

  @BeforeAll
  public void openSharedApp() {
    shared =
        open(
            context -> {
              context.registerBean(VirtualClock.class);
              TestPropertyValues.of(
                      "retry.strategies.work.budget=10%", "retry.strategies.work.give-up-after=1h")
                  .applyTo(context);
            });
  }

  @BeforeEach
  public void resetSharedApp() {
    shared.reset();
    shared.clock().reset();
    shared.clock().advance(ofDays(1)); // Fills the budget.
  }

  @AfterAll
  public void closeSharedApp() {
    shared.close();
  }

  @Override
  public App app() {
    return shared;
  }

  @Override
  public App open(Consumer<GenericApplicationContext> setUp) {
    return new App(service, this::start, setUp);
  }
}
