package dev.retry.durable.internal.run;

import dev.retry.durable.internal.DurableProperties;
import dev.retry.durable.internal.method.DurableMethod;
import dev.retry.durable.internal.method.DurableMethods;
import dev.retry.durable.internal.run.CallScheduler.Job;
import dev.retry.durable.internal.store.CallTable;
import dev.retry.durable.internal.store.DueRows;
import dev.retry.durable.internal.store.DueRows.Queue;
import dev.retry.durable.internal.store.KeyColumn;
import dev.retry.durable.internal.store.StoredRow;
import dev.retry.durable.internal.turn.DurableName;
import dev.retry.durable.internal.turn.FairTurns;
import dev.retry.durable.internal.turn.Turn;
import dev.retry.spring.method.RetriedMethod;
import dev.retry.spring.method.RetriedMethods;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;

/**
 * Runs one step of a claimed row, and keeps its heartbeat going meanwhile. Afterwards it reports
 * when the row is due again or, if the call has ended, makes the next call of its line due.
 */
final class RowRunner {

  final CallTable table;
  final DueRows rows;
  final DurableProperties properties;
  final Heartbeats heartbeats;
  final Housekeeping housekeeping;
  final Recovery recovery;

  private final StepRunner steps;
  private final DurableMethods methods;
  private final RetriedMethods retried;
  private final BiConsumer<Queue, Instant> onDue;

  /** The consumer is told of each row that this instance has made due, and from when. */
  RowRunner(
      StepRunner steps,
      DurableMethods methods,
      RetriedMethods retried,
      DurableProperties properties,
      boolean keepsConnection,
      BiConsumer<Queue, Instant> onDue) {
    this.steps = steps;
    this.methods = methods;
    this.retried = retried;
    this.properties = properties;
    this.onDue = onDue;
    this.table = steps.table;
    this.rows = new DueRows(table, Workers.INSTANCE);
    this.heartbeats = new Heartbeats(table.database(), keepsConnection);
    this.housekeeping =
        new Housekeeping(
            table, rows, properties.recoverAfter(), queue -> onDue.accept(queue, Instant.now()));
    this.recovery = new Recovery(table, rows, heartbeats, housekeeping);
  }

  List<String> names() {
    return List.copyOf(methods.byName().keySet());
  }

  /**
   * Finds the retried method without making its bean, so a lazy bean stays lazy until its first
   * call runs.
   */
  RetriedMethod retriedMethod(DurableMethod method) {
    return Objects.requireNonNull(
        retried.find(method.beanMethod().type(), method.beanMethod().method()));
  }

  FairTurns newTurns(FairTurns.Capacity capacity, FairTurns.Surroundings surroundings) {
    List<DurableName> names =
        methods.byName().entrySet().stream()
            .map(
                entry -> {
                  RetriedMethod method = retriedMethod(entry.getValue());
                  return new DurableName(
                      entry.getKey(),
                      method.strategy().name(),
                      method.engine(),
                      steps.transactions.isTransactional(entry.getValue().beanMethod()));
                })
            .toList();
    return new FairTurns(
        table,
        rows,
        names,
        capacity,
        properties.pollInterval(),
        properties.recoverAfter(),
        surroundings);
  }

  Job jobOf(Turn turn) {
    return new Job(turn, new ClaimedRow(turn.row(), table, properties.recoverAfter()));
  }

  /** Returns whether an attempt was made. */
  boolean run(Job job) {
    ClaimedRow claim = job.claim();
    StoredRow row = claim.row();
    try {
      job.turn().begin();
      heartbeats.add(claim);
      DurableMethod method = Objects.requireNonNull(methods.byName().get(row.name()));
      StepRunner.Result result = steps.run(method, claim, job.turn());
      StepRunner.DueAgain again = result.dueAgain();
      if (again != null) {
        String keyColumn = again.key() == null ? null : KeyColumn.of(again.key());
        onDue.accept(new Queue(row.name(), keyColumn, again.stage()), again.at());
      } else if (row.lineKey() != null) {
        if (!result.written() || claim.isInDoubt()) {
          claim.removePlaceholder();
        }
        housekeeping.advanceLineOf(row);
      }
      return result.attempted();
    } finally {
      job.turn().end();
      heartbeats.remove(claim);
    }
  }
}
