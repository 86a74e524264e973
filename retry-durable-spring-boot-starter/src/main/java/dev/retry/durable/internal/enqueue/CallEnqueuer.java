package dev.retry.durable.internal.enqueue;

import dev.retry.durable.internal.context.CallContext;
import dev.retry.durable.internal.method.DurableDeclaration;
import dev.retry.durable.internal.method.DurableMethods;
import dev.retry.durable.internal.store.CallChange;
import dev.retry.durable.internal.store.CallChanges;
import dev.retry.durable.internal.store.NewCall;
import dev.retry.durable.internal.store.Schema;
import dev.retry.internal.Clock;
import dev.retry.spring.config.Problems;
import dev.retry.spring.method.RetriedMethod;
import dev.retry.test.VirtualClock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Turns a call of a durable method into a row. */
public final class CallEnqueuer {

  private final Schema schema;
  private final CallChanges changes;
  private final CallerWrites writes;
  private final DurableMethods methods;
  private final CallContext context;

  private final Map<String, DeadLetterConflictWarning> keptOut = new ConcurrentHashMap<>();

  public CallEnqueuer(
      Schema schema,
      CallChanges changes,
      CallerWrites writes,
      DurableMethods methods,
      CallContext context) {
    this.schema = schema;
    this.changes = changes;
    this.writes = writes;
    this.methods = methods;
    this.context = context;
  }

  void store(
      DurableDeclaration declared,
      RetriedMethod method,
      CallAttributes.Values values,
      String arguments) {
    String caller = method.beanMethod().name();
    methods.requireKnown(declared.name(), method.beanMethod());
    Clock clock = method.engine().clock();
    Duration skipped = clock instanceof VirtualClock ? values.delay() : Duration.ZERO;
    Instant deadline = values.deadline();
    var call =
        new NewCall(
            values.id(),
            declared.name(),
            arguments,
            values.created(),
            values.created().plus(values.delay().minus(skipped)),
            values.key(),
            values.line(),
            values.unique(),
            deadline == null ? null : deadline.minus(skipped),
            values.keep(),
            context.trace(),
            context.carried(caller));
    if (call.needsUpgradedTable() && !schema.table().isUpgraded()) {
      // The call comes before start-up's check, as from a @PostConstruct method.
      var problems = new Problems();
      schema.requireUpgrade(List.of(caller), problems);
      problems.throwIfAny();
    }
    CallChange change =
        writes.commit(
            caller,
            jdbc -> {
              CallChange made = changes.insert(jdbc, call);
              if (made.wrote() && !skipped.isZero()) {
                clock.sleep(skipped, () -> false);
              }
              return made;
            });
    if (change.result() == CallChange.Result.EXISTS_AS_DEAD_LETTER) {
      keptOut.computeIfAbsent(caller, DeadLetterConflictWarning::new).warn(call.id());
    }
  }
}
