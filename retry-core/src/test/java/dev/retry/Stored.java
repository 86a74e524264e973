package dev.retry;

import dev.retry.internal.Engine;
import dev.retry.internal.spi.AttemptCounts;
import dev.retry.internal.spi.Invoker;
import dev.retry.internal.spi.StepResult;
import dev.retry.internal.spi.StoredCallProgress;
import java.time.Duration;
import java.util.Map;

/** A stored call between two steps, as the durable starter would read it from its row. */
final class Stored {

  private final int attempts;
  private String key;
  private Duration elapsed = Duration.ZERO;
  private Duration untilDeadline;
  private boolean lastAttempt;
  private Throwable lastFailure;
  private boolean interruptedByUs;
  private Runner.Fallback fallback;

  private Stored(int attempts) {
    this.attempts = attempts;
  }

  /** A call that has not run yet. */
  static Stored fresh() {
    return new Stored(0);
  }

  /** A call whose first attempt has failed. */
  static Stored failedOnce() {
    return new Stored(1);
  }

  Stored key(String value) {
    key = value;
    return this;
  }

  Stored elapsed(Duration value) {
    elapsed = value;
    return this;
  }

  Stored deadlineIn(Duration value) {
    untilDeadline = value;
    return this;
  }

  Stored onItsLastAttempt() {
    lastAttempt = true;
    return this;
  }

  Stored lastFailure(Throwable value) {
    lastFailure = value;
    return this;
  }

  Stored interruptedByUs() {
    interruptedByUs = true;
    return this;
  }

  Stored fallback(Runner.Fallback value) {
    fallback = value;
    return this;
  }

  /** Makes the next attempt. Its result is one step of a {@link Script}. */
  StepResult step(Retry retry, Object result) {
    return Engine.of(retry).step(invoker(), new Script(result), progress());
  }

  StepResult lose(Retry retry, Throwable why) {
    return Engine.of(retry).lost(invoker(), new Script("unused"), progress(), why);
  }

  StepResult expire(Retry retry) {
    return Engine.of(retry).expire(invoker(), new Script("unused"), progress());
  }

  private Invoker<Script> invoker() {
    return Runner.invoker(Script::call, null, fallback);
  }

  private StoredCallProgress progress() {
    return new StoredCallProgress(
        "id",
        key,
        new AttemptCounts(attempts, Map.of()),
        elapsed,
        untilDeadline,
        lastAttempt,
        () -> lastFailure,
        () -> interruptedByUs);
  }
}
