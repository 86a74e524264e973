package dev.retry;

import dev.retry.internal.policy.FailureKinds;
import dev.retry.internal.time.Durations;
import dev.retry.internal.time.Threads;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** The timeout of one attempt. */
final class Timeout {

  /** Time enough to notice an interrupt, and to clean up after one. */
  private static final Duration TO_NOTICE = Duration.ofMillis(100);

  private static final Duration TO_CLEAN_UP = Duration.ofSeconds(1);

  private final Policy policy;
  private final Duration length;
  private final long deadline;
  private final Interrupter interrupter = Interrupter.open();
  private volatile @Nullable Future<?> timer;

  /** The thread that makes it is the attempt's, until it calls {@link #leaveThread}. */
  Timeout(Policy policy, Duration length) {
    this.policy = policy;
    this.length = length;
    this.deadline = policy.realTime().nanoTime() + Durations.nanos(length);
  }

  /** Runs a task on a worker after the timeout's length, unless {@link #stop} comes first. */
  void start(Runnable task) {
    timer = policy.realTime().schedule(length, () -> Threads.offTimer(task));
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
    if (interrupter.fire() && !policy.warnedOfInterrupt.get()) {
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
          } else if (policy.warnedOfInterrupt.compareAndSet(false, true)) {
            Threads.offTimer(this::warn);
          }
        };
    var unused = policy.realTime().schedule(grace, check);
  }

  private void warn() {
    policy.host.log(
        Level.WARNING,
        policy.who()
            + " ignores the interrupt at its attempt-timeout of "
            + Durations.text(length)
            + ", as most socket reads on platform threads do, so its caller waits until the attempt"
            + " ends by itself. Set the client's own timeout, for example to the attempt's"
            + " timeLeft().");
  }

  /** Returns whether the thread was interrupted for it. That interrupt is gone afterwards. */
  boolean leaveThread() {
    return interrupter.close();
  }

  /** The failure of an attempt that has timed out, and has then thrown this or nothing. */
  Throwable failure(int attempt, @Nullable Throwable thrown) {
    var timeout =
        new AttemptTimeoutException(
            policy.who() + ": attempt " + attempt + " timed out after " + Durations.text(length));
    if (thrown == null) {
      return timeout;
    }
    if (!Decider.beatsTimeout(policy, thrown)) {
      timeout.addSuppressed(thrown);
      return timeout;
    }
    if (FailureKinds.cancels(thrown)) {
      thrown.addSuppressed(timeout); // Tells every retry that the interrupt in it is only ours.
    }
    return thrown;
  }
}
