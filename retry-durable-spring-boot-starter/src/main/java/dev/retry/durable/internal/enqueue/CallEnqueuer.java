package dev.retry.durable.internal.enqueue;

import dev.retry.durable.internal.method.DurableMethods;
import dev.retry.durable.internal.store.CallChanges;
import dev.retry.durable.internal.store.CallTable;
import dev.retry.durable.internal.store.NewCall;
import dev.retry.spring.method.BeanMethod;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;

/** Stores new calls. */
public final class CallEnqueuer {

  public static final String BEAN = "devRetryDurableStore";

  private final CallTable table;
  private final CallerWrites writes;
  private final DurableMethods methods;

  public CallEnqueuer(CallTable table, CallerWrites writes, DurableMethods methods) {
    this.table = table;
    this.writes = writes;
    this.methods = methods;
  }

  void add(String name, BeanMethod site, String arguments) {
    methods.requireKnown(name, site);
    Instant now = Instant.now();
    var call =
        new NewCall(
            newId(now),
            name,
            arguments,
            now,
            now,
            null,
            null,
            false,
            null,
            Duration.ZERO,
            Map.of(),
            Map.of());
    writes.commit(site.name(), jdbc -> new CallChanges(table).insert(jdbc, call).wrote());
  }

  /** A UUID of version 7, which sorts by time: the index stays compact, and lists are in order. */
  private static String newId(Instant now) {
    UUID random = UUID.randomUUID();
    long high = now.toEpochMilli() << 16 | 0x7000 | (random.getMostSignificantBits() & 0xfff);
    return new UUID(high, random.getLeastSignificantBits()).toString();
  }
}
