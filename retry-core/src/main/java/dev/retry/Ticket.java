package dev.retry;

import dev.retry.internal.time.Waiter;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** One retry that a budget has granted: its token, and its turn from when its wait is over. */
final class Ticket {

  /** Long work on a healthy dependency must not starve the other retries. */
  private static final Duration LONGEST_TURN = Duration.ofSeconds(10);

  private final RetryBudget budget;
  private final Policy policy;
  private final boolean prepaid;

  /** Where it has its turn, or waits for one. */
  private @Nullable Turns turns;

  private boolean hasTurn;
  private boolean done;
  private @Nullable Runnable onTurn;
  private @Nullable Future<?> timer;
  private @Nullable Turns lent;
  private volatile boolean held;
  private volatile boolean overdue;

  private Ticket(RetryBudget budget, Policy policy, boolean prepaid) {
    this.budget = budget;
    this.policy = policy;
    this.prepaid = prepaid;
  }

  /** Null if the budget refuses. */
  static @Nullable Ticket request(RetryBudget budget, Policy policy) {
    RetryBudget.Grant grant = budget.request(policy.clock);
    return grant == RetryBudget.Grant.REFUSED
        ? null
        : new Ticket(budget, policy, grant == RetryBudget.Grant.PREPAID);
  }

  /** Whether it was granted on credit, and other retries have since spent the balance. */
  boolean isRevoked() {
    return !prepaid && budget.isSpent(policy.clock);
  }

  /**
   * Whether it has a turn now. A retry further out on the same budget lends its own, since it
   * cannot end and free that before this one has.
   */
  synchronized boolean takeTurn(@Nullable Nest enclosing) {
    if (turns == null) {
      turns = budget.turns();
      hasTurn = turns.tryTake();
      for (RunningAttempt outer : Nest.around(hasTurn ? null : enclosing)) {
        Ticket lender = outer.call.ticket();
        if (lender != null && lender.budget == budget) {
          turns = lender.lend();
          hasTurn = turns.tryTake();
          break;
        }
      }
    }
    return hasTurn;
  }

  private synchronized Turns lend() {
    if (lent == null) {
      lent = new Turns(1);
    }
    return lent;
  }

  /**
   * Queues for the turn that {@link #takeTurn} did not find.
   *
   * @param limit after so much real time it is overdue and the waiter is woken; null for never
   * @param onTurn quick and ours; it runs on the timer
   */
  synchronized void hold(@Nullable Duration limit, Waiter waiter, Runnable onTurn) {
    this.onTurn = onTurn;
    held = true;
    if (Objects.requireNonNull(turns).takeOrQueue(this)) {
      give();
    } else if (limit != null) {
      Runnable expire =
          () -> {
            overdue = true;
            waiter.wake();
          };
      timer = policy.realTime().schedule(limit, expire);
    }
  }

  boolean wasHeld() {
    return held;
  }

  boolean isOverdue() {
    return overdue;
  }

  /** Returns false if it needs the turn no more. */
  synchronized boolean give() {
    if (!done) {
      hasTurn = true;
      start(); // Its executor may be busy with a call that is itself held.
      // Not on this thread, which belongs to the call that freed the turn.
      var unused = policy.realTime().schedule(Duration.ZERO, Objects.requireNonNull(onTurn));
    }
    return !done;
  }

  /** Its turn begins. */
  synchronized void start() {
    stopTimer();
    timer = policy.realTime().schedule(LONGEST_TURN, this::freeTurn);
  }

  /** The retry ran and did not succeed. It pays before the next in line looks at the balance. */
  void charge() {
    if (!prepaid) {
      budget.charge(policy.clock);
    }
    freeTurn();
  }

  /** The retry succeeded, or never ran. */
  void refund() {
    if (prepaid) {
      budget.refund(policy.clock);
    }
    freeTurn();
  }

  void freeTurn() {
    Turns from;
    boolean had;
    synchronized (this) {
      from = done ? null : turns;
      had = hasTurn;
      done = true;
      stopTimer();
    }
    if (from != null && had) {
      from.free();
    } else if (from != null) {
      from.leave(this);
    }
  }

  private void stopTimer() {
    if (timer != null) {
      timer.cancel(false);
    }
  }
}
