package dev.retry.durable.internal.autoconfigure;

import dev.retry.durable.internal.method.DurableMethods;
import dev.retry.durable.internal.store.Database;
import dev.retry.spring.config.Logs;
import dev.retry.spring.config.Problems;
import dev.retry.spring.method.BeanMethod;
import dev.retry.spring.transaction.Transactions;
import java.lang.reflect.Modifier;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.jdbc.DataSourceUnwrapper;
import org.springframework.boot.jdbc.metadata.DataSourcePoolMetadata;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.objenesis.SpringObjenesis;
import org.springframework.transaction.interceptor.TransactionAttribute;

/** What can only be checked once all beans exist. */
final class DurableCheck implements SmartInitializingSingleton {

  /** One polls, and one sends heartbeats. */
  private static final int SPARE_CONNECTIONS = 2;

  private final DurableMethods methods;
  private final Database database;
  private final Transactions transactions;
  private final List<String> reactiveManagers;
  private final int threads;
  private final @Nullable DataSourcePoolMetadata pool;

  DurableCheck(
      DurableMethods methods,
      Database database,
      Transactions transactions,
      List<String> reactiveManagers,
      int threads,
      @Nullable DataSourcePoolMetadata pool) {
    this.methods = methods;
    this.database = database;
    this.transactions = transactions;
    this.reactiveManagers = reactiveManagers;
    this.threads = threads;
    this.pool = pool;
  }

  @Override
  public void afterSingletonsInstantiated() {
    var problems = new Problems();
    methods.search(problems);
    checkPool(problems);
    problems.throwIfAny();
    methods.byName().values().forEach(method -> warnIfNotExactlyOnce(method.site()));
    if (!methods.byName().isEmpty()) {
      tellWhatCanLoseCalls();
    }
  }

  private void tellWhatCanLoseCalls() {
    // Such a transaction is in the subscriber's context, so a call cannot tell that it is in one.
    for (String manager : reactiveManagers) {
      Logs.RETRY.warn(
          "A @Durable call does not join a transaction of the reactive manager \""
              + manager
              + "\". It commits at once, and stays if that transaction rolls back."
              + " Call it after the commit, on a thread that may block.");
    }
    var router = DataSourceUnwrapper.unwrap(database.source(), AbstractRoutingDataSource.class);
    if (router != null) {
      Logs.RETRY.warn(
          "The DataSource of durable calls is routed by "
              + router.getClass().getName()
              + ". A call is stored where its caller is routed to, but only the default target is polled."
              + " For a call in another database to run, an instance must have that as its default.");
    }
    if (database.isInMemory()) {
      // No warning, as this is what tests have.
      Logs.RETRY.info("Durable calls are in an in-memory database, and end with this process.");
    }
  }

  private void checkPool(Problems problems) {
    Integer size = pool == null ? null : pool.getMax();
    int needed = threads + SPARE_CONNECTIONS;
    if (threads > 0 && !methods.byName().isEmpty() && size != null && size > 0 && size < needed) {
      problems.add(
          "The connection pool holds "
              + size
              + ", but retry.durable.threads is "
              + threads
              + " and polling and heartbeats need "
              + SPARE_CONNECTIONS
              + " more. A call without heartbeats would run twice.",
          "Raise spring.datasource.hikari.maximum-pool-size to at least "
              + needed
              + ", or lower retry.durable.threads.");
    }
  }

  private void warnIfNotExactlyOnce(BeanMethod site) {
    TransactionAttribute attribute = transactions.attributeOf(site);
    if (attribute == null || !transactions.writes(site)) {
      return;
    }
    if (database.isAboveReadCommitted(attribute.getIsolationLevel())) {
      Logs.RETRY.warn(
          site.name()
              + " is @Durable, and its transaction's isolation is above READ COMMITTED. Its row is removed after the commit, so a crash can make it take effect twice."
              + " For exactly once, write @Transactional(isolation = Isolation.READ_COMMITTED).");
    }
    for (Class<?> declared : site.method().getExceptionTypes()) {
      Throwable sample = sampleOf(declared);
      if (!(sample instanceof RuntimeException || sample instanceof Error)
          && !attribute.rollbackOn(sample)) {
        Logs.RETRY.warn(
            site.name()
                + " is @Durable and declares "
                + declared.getName()
                + ", on which its transaction commits. That makes a dead letter, not a retry."
                + " Add rollbackFor = "
                + declared.getSimpleName()
                + ".class to @Transactional.");
      }
    }
  }

  /** Rollback rules only judge instances. */
  private static Throwable sampleOf(Class<?> type) {
    return Modifier.isAbstract(type.getModifiers())
        ? sampleOf(type.getSuperclass())
        : (Throwable) new SpringObjenesis().newInstance(type);
  }
}
