package dev.retry.durable.internal;

import dev.retry.spring.method.Site;
import java.time.Instant;
import java.util.UUID;

/** Stores new calls. */
final class Store {

  static final String BEAN = "devRetryDurableStore";

  private final Table table;
  private final Writes writes;
  private final DurableMethods methods;

  Store(Table table, Writes writes, DurableMethods methods) {
    this.table = table;
    this.writes = writes;
    this.methods = methods;
  }

  void add(String name, Site site, String arguments) {
    methods.requireKnown(name, site);
    Row row = Row.fresh(arguments, Instant.now());
    writes.commit(site.name(), jdbc -> table.insert(jdbc, newId(row.created()), name, row) > 0);
  }

  /** A UUID of version 7, which sorts by time: the index stays compact, and lists are in order. */
  private static String newId(Instant now) {
    UUID random = UUID.randomUUID();
    long high = now.toEpochMilli() << 16 | 0x7000 | (random.getMostSignificantBits() & 0xfff);
    return new UUID(high, random.getLeastSignificantBits()).toString();
  }
}
