package dev.retry.internal.call;

import dev.retry.internal.ApiAccess;
import dev.retry.internal.policy.Decider;
import dev.retry.internal.policy.FailureKinds;
import dev.retry.internal.policy.Policy;
import dev.retry.internal.time.Durations;
import dev.retry.internal.time.Interrupter;
import dev.retry.internal.time.Threads;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** The timer behind {@code attempt-timeout}, for one attempt. */
final class AttemptTimer {

  /** An attempt gets this long to notice its interrupt, and then a second more to clean up. */
  private static final Duration TO_NOTICE = Duration.ofMillis(100);

  private static final Duration TO_CLEAN_UP = Duration.ofSeconds(1);

  private final Policy policy;
  private final Duration length;
  private final long deadline;
  private final Interrupter interrupter = Interrupter.open();
  private volatile @Nullable Future<?> timer;

  /**
   * The calling thread is the one that a timeout interrupts, until it calls {@link #leaveThread}.
   */
  AttemptTimer(Policy policy, Duration length) {
    this.policy = policy;
    this.length = length;
    this.deadline = policy.realTime().nanoTime() + Durations.nanos(length);
  }

  /** Runs a task on a worker after the timeout's length, unless {@link #stop} comes first. */
  void start(Runnable task) {
    timer = policy.realTime().schedule(length, () -> Threads.fireTimeout(task));
  }

  void stop() {
    Future<?> running = timer;
    if (running != null) {
      running.cancel(false);
    }
  }

  Duration left() {
    return Duration.ofNanos(Math.max(0, deadline - policy.realTime().nanoTime()));
  }

  /** Interrupts the attempt if it still has its thread. */
  void interrupt() {
    if (interrupter.fire() && !policy.warnings.ignoredInterrupt.get()) {
      checkAfter(TO_NOTICE, false);
    }
  }

  private void checkAfter(Duration grace, boolean last) {
    Runnable check =
        () -> {
          if (!interrupter.isOpen()) {
            return;
          }
          if (!last && !interrupter.isFlagSet()) {
            checkAfter(TO_CLEAN_UP, true);
          } else if (policy.warnings.ignoredInterrupt.compareAndSet(false, true)) {
            Threads.offTimer(this::warn);
          }
        };
    var unused = policy.realTime().schedule(grace, check);
  }

  private void warn() {
    policy.log.accept(
        Level.WARNING,
        policy.who()
            + " ignores the interrupt at its attempt-timeout of "
            + Durations.text(length)
            + ", as most socket reads on platform threads do, so its caller waits until the attempt"
            + " ends by itself. Set the client's own timeout, for example to the attempt's"
            + " timeLeft().");
  }

  /** Returns whether the timeout has interrupted the thread, and clears that interrupt. */
  boolean leaveThread() {
    return interrupter.close();
  }

  /** The failure of an attempt that has timed out, and has then thrown this or nothing. */
  Throwable failure(int attempt, @Nullable Throwable thrown) {
    var timeout =
        ApiAccess.get()
            .timedOut(
                policy.who()
                    + ": attempt "
                    + attempt
                    + " timed out after "
                    + Durations.text(length));
    if (thrown == null) {
      return timeout;
    }
    if (!Decider.beatsTimeout(policy, thrown)) {
      timeout.addSuppressed(thrown);
      return timeout;
    }
    if (FailureKinds.cancels(thrown)) {
      thrown.addSuppressed(timeout); // This tells every retry that the interrupt was only ours.
    }
    return thrown;
  }
}
