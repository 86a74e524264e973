package dev.retry.durable.internal.run;

import dev.retry.durable.internal.DurableProperties;
import dev.retry.durable.internal.context.CallContext;
import dev.retry.durable.internal.method.DurableMethod;
import dev.retry.durable.internal.store.CallRecord;
import dev.retry.durable.internal.store.CallTable;
import dev.retry.durable.internal.store.OpenTransaction;
import dev.retry.durable.internal.store.Schema;
import dev.retry.durable.internal.store.Stage;
import dev.retry.durable.internal.store.StoredRow;
import dev.retry.durable.internal.turn.Turn;
import dev.retry.spring.transaction.Transactions;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Runs a claimed row: it reads the row, opens the call's context, and makes one {@link CallStep}.
 */
public final class StepRunner {

  private static final Duration SECOND = Duration.ofSeconds(1);

  /**
   * A call that is put off repeatedly waits one pause longer each time, and at most this many
   * pauses. A pause is the poll interval, or a second if that is shorter.
   */
  private static final int LONGEST_PUT_OFF = 60;

  /**
   * What became of a row.
   *
   * @param dueAgain null if the call has ended, or if this instance has lost the row
   * @param written false if this instance has lost the row
   */
  record Result(boolean attempted, boolean written, @Nullable DueAgain dueAgain) {}

  record DueAgain(@Nullable String key, Stage stage, Instant at) {}

  final CallTable table;
  final OpenTransaction open;
  final Transactions transactions;
  final FailureReports failures;
  final DeadLetterLog deadLetters = new DeadLetterLog(System::nanoTime);
  private final Schema schema;
  private final CallContext context;
  private final DurableProperties properties;

  public StepRunner(
      Schema schema,
      OpenTransaction open,
      Transactions transactions,
      CallContext context,
      FailureReports failures,
      DurableProperties properties) {
    this.schema = schema;
    this.table = schema.table();
    this.open = open;
    this.transactions = transactions;
    this.context = context;
    this.failures = failures;
    this.properties = properties;
  }

  Result run(DurableMethod method, ClaimedRow claim, Turn turn) {
    StoredRow row = claim.row();
    CallRecord record = CallRecord.read(row.data());
    if (record == null) {
      method.warnOnce(
          "has calls that were stored by a later version of this library. They wait for an instance that has it.",
          null);
      // The pause is random, so that this instance is not always the first to find the row due.
      return putOff(claim, row.data(), null, pause(ThreadLocalRandom.current().nextInt(5, 15)));
    }
    if (record.needsUpgradedTable() && !table.isUpgraded() && schema.noticeUpgrade()) {
      // Another instance has upgraded the table. The next claim reads this row's new columns too.
      return putOff(claim, row.data(), record.key(), Duration.ZERO);
    }
    if (turn.wasHeld()) {
      record = record.heldSince(row.due());
    }
    try (var scope = context.open(row.name(), row.id(), record.trace(), record.carried())) {
      Result result = new CallStep(this, method, claim, record, turn, scope).run();
      if (!result.attempted()) {
        scope.madeNoAttempt();
      }
      return result;
    }
  }

  static Result putOff(ClaimedRow claim, byte[] data, @Nullable String key, Duration pause) {
    Instant until = Instant.now().plus(pause);
    Stage stage = claim.row().stage();
    boolean written = claim.putOff(data, until, stage);
    return new Result(false, written, written ? new DueAgain(key, stage, until) : null);
  }

  Duration pause(int times) {
    Duration poll = properties.pollInterval();
    return (poll.compareTo(SECOND) < 0 ? poll : SECOND)
        .multipliedBy(Math.min(times, LONGEST_PUT_OFF));
  }
}
