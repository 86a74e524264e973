package dev.retry.durable.internal.run;

import dev.retry.durable.internal.run.CallScheduler.Job;
import dev.retry.durable.internal.store.DueRows.Queue;
import dev.retry.durable.internal.turn.FairTurns;
import dev.retry.durable.internal.turn.Turn;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Makes one attempt of each call that is due now, on the calling thread. */
final class ForegroundRun implements FairTurns.Surroundings {

  private final RowRunner runner;
  private final List<PlatformTransactionManager> managers;
  private volatile @Nullable ClaimedRow current;

  /** The managers are those whose transactions the calling thread may be in. */
  ForegroundRun(RowRunner runner, List<PlatformTransactionManager> managers) {
    this.runner = runner;
    this.managers = managers;
  }

  int run() {
    Duration recoverAfter = runner.properties.recoverAfter();
    runner
        .recovery
        .find(runner.names(), Instant.now().minus(recoverAfter))
        .forEach(runner.recovery::recover);
    runner.housekeeping.advancePending();
    runner.housekeeping.advanceAll();
    var heartbeats =
        new Repeater(
            "heartbeat", recoverAfter.dividedBy(CallScheduler.MISSED_HEARTBEATS), this::heartbeat);
    SchedulerThreads.daemons("retry-durable-heartbeat-").newThread(heartbeats).start();
    try {
      return runDueAt(endOfThisMoment());
    } finally {
      heartbeats.close();
      runner.heartbeats.rest();
    }
  }

  /** A call that fails and is due again at once must fall due after this, or it would run twice. */
  private static Instant endOfThisMoment() {
    Instant moment = Instant.now().truncatedTo(ChronoUnit.MICROS);
    while (Instant.now().truncatedTo(ChronoUnit.MICROS).equals(moment)) {
      Thread.onSpinWait();
    }
    return moment;
  }

  private int runDueAt(Instant moment) {
    FairTurns turns = runner.newTurns(new FairTurns.Capacity(1, 1), this);
    int attempts = 0;
    while (!Thread.currentThread().isInterrupted()) {
      List<Turn> claimed = turns.claim(() -> moment);
      if (claimed.isEmpty() && !turns.isSearching()) {
        break;
      }
      for (Turn turn : claimed) {
        Job job = runner.jobOf(turn);
        current = job.claim();
        attempts += outsideTransactions(0, () -> runner.run(job)) ? 1 : 0;
        current = null;
      }
    }
    return attempts;
  }

  private boolean outsideTransactions(int manager, BooleanSupplier work) {
    if (manager == managers.size()
        || (manager == 0 && !TransactionSynchronizationManager.isActualTransactionActive())) {
      return work.getAsBoolean();
    }
    var suspension = new TransactionTemplate(managers.get(manager));
    suspension.setPropagationBehavior(TransactionDefinition.PROPAGATION_NOT_SUPPORTED);
    return Boolean.TRUE.equals(
        suspension.execute(status -> outsideTransactions(manager + 1, work)));
  }

  private boolean heartbeat() {
    ClaimedRow claim = current;
    if (claim != null) {
      runner.heartbeats.send(claim);
    }
    return false;
  }

  /** The loop claims again after every step anyway. */
  @Override
  public void wake() {}

  @Override
  public void beforeClaim() {
    runner.heartbeats.keepConnection();
  }

  @Override
  public void markHeld(Queue retries) {
    for (boolean more = true; more; ) {
      more = runner.housekeeping.markHeld(retries);
    }
  }
}
