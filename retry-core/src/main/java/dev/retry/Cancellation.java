package dev.retry;

import dev.retry.internal.policy.ArgumentChecks;
import dev.retry.internal.time.Durations;
import dev.retry.internal.time.Threads;
import dev.retry.internal.time.Waiter;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * A signal that ends calls: no attempt starts after it, and a wait ends at once. An attempt that is
 * already running is left to finish. Any number of calls and threads can share one.
 *
 * <pre>{@code
 * Cancellation deadline = Cancellation.after(ofSeconds(5));
 * User user = retry.cancelledBy(deadline).call(() -> api.fetch(id));
 * }</pre>
 */
public final class Cancellation {

  // Links only point upwards, so a long-lived parent does not collect its children.
  private final Cancellation[] parents;
  private final @Nullable Long deadline;

  /** Each waiter, with the timer that wakes it at the deadline. */
  private final Map<Waiter, Optional<Future<?>>> waiters = new ConcurrentHashMap<>();

  private volatile boolean cancelled;

  private Cancellation(@Nullable Long deadline, Cancellation... parents) {
    this.deadline = deadline;
    this.parents = parents;
  }

  /** One that fires when {@link #cancel()} is called. */
  public static Cancellation create() {
    return new Cancellation(null);
  }

  /** One that also fires by itself, this long from now in real time. */
  public static Cancellation after(Duration timeout) {
    long nanos = Durations.nanos(ArgumentChecks.notNegative("timeout", timeout));
    return new Cancellation(System.nanoTime() + nanos);
  }

  /** One that fires when this one does, and that can be cancelled without affecting this one. */
  public Cancellation child() {
    return new Cancellation(null, this);
  }

  /** Fires. Calling it again does nothing. */
  public void cancel() {
    cancelled = true;
    waiters.keySet().forEach(Waiter::wake);
  }

  /** Whether it has fired. */
  public boolean isCancelled() {
    if (cancelled || (deadline != null && System.nanoTime() - deadline >= 0)) {
      return true;
    }
    for (Cancellation parent : parents) {
      if (parent.isCancelled()) {
        return true;
      }
    }
    return false;
  }

  Cancellation or(Cancellation other) {
    return new Cancellation(null, this, other);
  }

  void add(Waiter waiter) {
    waiters.computeIfAbsent(waiter, this::wakeAtDeadline);
    for (Cancellation parent : parents) {
      parent.add(waiter);
    }
  }

  void remove(Waiter waiter) {
    Optional<Future<?>> timer = waiters.remove(waiter);
    if (timer != null) {
      timer.ifPresent(future -> future.cancel(false));
    }
    for (Cancellation parent : parents) {
      parent.remove(waiter);
    }
  }

  private Optional<Future<?>> wakeAtDeadline(Waiter waiter) {
    if (deadline == null) {
      return Optional.empty();
    }
    return Optional.of(Threads.schedule(deadline - System.nanoTime(), waiter::wake));
  }
}
