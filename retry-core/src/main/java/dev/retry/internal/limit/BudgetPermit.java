package dev.retry.internal.limit;

import dev.retry.internal.Clock;
import dev.retry.internal.time.Waiter;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One retry that a budget has granted. It stands for the retry's token and, once the retry's wait
 * is over, for its turn.
 */
public final class BudgetPermit {

  /** A turn ends after this time, so that long work on a healthy dependency starves nobody. */
  private static final Duration LONGEST_TURN = Duration.ofSeconds(10);

  private final TokenBucket budget;
  private final Clock clock;
  private final boolean prepaid;

  /** The turns among which this retry has one, or waits for one. */
  private @Nullable BudgetTurns turns;

  private boolean hasTurn;
  private boolean done;
  private @Nullable Runnable onTurn;
  private @Nullable Future<?> timer;
  private @Nullable BudgetTurns lent;
  private volatile boolean overdue;

  private BudgetPermit(TokenBucket budget, Clock clock, boolean prepaid) {
    this.budget = budget;
    this.clock = clock;
    this.prepaid = prepaid;
  }

  /** Asks the budget for a retry. Returns null if the budget refuses. */
  public static @Nullable BudgetPermit request(TokenBucket budget, Clock clock) {
    TokenBucket.Grant grant = budget.request(clock);
    return grant == TokenBucket.Grant.REFUSED
        ? null
        : new BudgetPermit(budget, clock, grant == TokenBucket.Grant.PREPAID);
  }

  /** Whether the retry was granted on credit, and other retries have since spent the balance. */
  public boolean isRevoked() {
    return !prepaid && budget.isSpent(clock);
  }

  /**
   * Takes a turn if one is free, and returns whether this retry has a turn now. If none is free, an
   * enclosing retry on the same budget lends its own turn, because that retry cannot end before
   * this one has.
   *
   * @param enclosing gives the permits of the enclosing attempts, from the innermost outwards
   */
  public synchronized boolean takeTurn(Supplier<List<BudgetPermit>> enclosing) {
    if (turns == null) {
      turns = budget.turns();
      hasTurn = turns.tryTake();
      for (BudgetPermit lender : hasTurn ? List.<BudgetPermit>of() : enclosing.get()) {
        if (lender.budget == budget) {
          turns = lender.lend();
          hasTurn = turns.tryTake();
          break;
        }
      }
    }
    return hasTurn;
  }

  private synchronized BudgetTurns lend() {
    if (lent == null) {
      lent = new BudgetTurns(1);
    }
    return lent;
  }

  /**
   * Queues for the turn that {@link #takeTurn} did not find.
   *
   * @param limit the real time after which the permit is overdue and the waiter is woken, or null
   * @param onTurn runs when the turn has come. It must be quick, and must not run the user's code
   */
  public synchronized void awaitTurn(@Nullable Duration limit, Waiter waiter, Runnable onTurn) {
    this.onTurn = onTurn;
    if (Objects.requireNonNull(turns).takeOrQueue(this)) {
      give();
    } else if (limit != null) {
      Runnable expire =
          () -> {
            overdue = true;
            waiter.wake();
          };
      timer = Clock.realTime(clock).schedule(limit, expire);
    }
  }

  public boolean isOverdue() {
    return overdue;
  }

  /** Hands a turn to this retry. Returns false if the retry no longer needs one. */
  synchronized boolean give() {
    if (!done) {
      hasTurn = true;
      // The turn's time starts now, since the retry's executor may be busy with a queued call.
      startTurn();
      Objects.requireNonNull(onTurn).run();
    }
    return !done;
  }

  /** Starts the time after which the turn is freed, whatever the retry is doing. */
  public synchronized void startTurn() {
    stopTimer();
    timer = Clock.realTime(clock).schedule(LONGEST_TURN, this::freeTurn);
  }

  /** The retry ran and did not succeed. It pays before the next retry looks at the balance. */
  public void charge() {
    if (!prepaid) {
      budget.charge(clock);
    }
    freeTurn();
  }

  /** The retry succeeded, or never ran. */
  public void refund() {
    if (prepaid) {
      budget.refund(clock);
    }
    freeTurn();
  }

  /** Gives the turn back, or leaves the queue for one. Only the first call has an effect. */
  public void freeTurn() {
    BudgetTurns from;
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
