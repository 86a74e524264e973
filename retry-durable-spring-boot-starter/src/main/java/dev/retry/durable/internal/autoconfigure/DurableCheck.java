package dev.retry.durable.internal.autoconfigure;

import dev.retry.durable.internal.method.DurableMethod;
import dev.retry.durable.internal.method.DurableMethods;
import dev.retry.durable.internal.store.Database;
import dev.retry.durable.internal.store.Schema;
import dev.retry.spring.config.Logs;
import dev.retry.spring.config.Problems;
import dev.retry.spring.method.BeanMethod;
import dev.retry.spring.transaction.Transactions;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.jdbc.DataSourceUnwrapper;
import org.springframework.boot.jdbc.metadata.DataSourcePoolMetadata;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.transaction.interceptor.NoRollbackRuleAttribute;
import org.springframework.transaction.interceptor.RollbackRuleAttribute;
import org.springframework.transaction.interceptor.RuleBasedTransactionAttribute;
import org.springframework.transaction.interceptor.TransactionAttribute;
import org.springframework.util.ClassUtils;

/** Makes the checks of start-up that need all beans, and tells what can lose or repeat a call. */
final class DurableCheck implements SmartInitializingSingleton {

  private static final int SMALLEST_POOL = 3;

  private final DurableMethods methods;
  private final Schema schema;
  private final Database database;
  private final Transactions transactions;
  private final List<String> reactiveManagers;
  private final int threads;
  private final @Nullable DataSourcePoolMetadata pool;

  DurableCheck(
      DurableMethods methods,
      Schema schema,
      Transactions transactions,
      List<String> reactiveManagers,
      int threads,
      @Nullable DataSourcePoolMetadata pool) {
    this.methods = methods;
    this.schema = schema;
    this.database = schema.table().database();
    this.transactions = transactions;
    this.reactiveManagers = reactiveManagers;
    this.threads = threads;
    this.pool = pool;
  }

  @Override
  public void afterSingletonsInstantiated() {
    var problems = new Problems();
    methods.search(problems);
    checkTable(problems);
    checkPool(problems);
    problems.throwIfAny();
    methods.byName().values().forEach(method -> warnIfNotExactlyOnce(method.beanMethod()));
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
      // This is no warning, because most tests have such a database.
      Logs.RETRY.info("Durable calls are in an in-memory database, and end with this process.");
    }
  }

  private void checkTable(Problems problems) {
    List<String> users = new ArrayList<>();
    for (DurableMethod method : methods.byName().values()) {
      List<String> attributes = method.declaration().needingUpgradedTable();
      if (!attributes.isEmpty()) {
        users.add(method.beanMethod().name() + " (" + String.join(", ", attributes) + ")");
      }
    }
    schema.requireUpgrade(users, problems);
  }

  private void checkPool(Problems problems) {
    Integer size = pool == null ? null : pool.getMax();
    if (threads > 0
        && !methods.byName().isEmpty()
        && size != null
        && size > 0
        && size < SMALLEST_POOL) {
      problems.add(
          "The connection pool holds "
              + size
              + ", but durable calls need one connection for polling, one for heartbeats and one for attempts. A call without heartbeats would run twice.",
          "Raise spring.datasource.hikari.maximum-pool-size to at least "
              + SMALLEST_POOL
              + ", or set retry.durable.threads to 0 to only store calls.");
    }
  }

  private void warnIfNotExactlyOnce(BeanMethod beanMethod) {
    TransactionAttribute attribute = transactions.attributeOf(beanMethod);
    if (attribute == null || !transactions.writes(beanMethod)) {
      return;
    }
    if (database.isAboveReadCommitted(attribute.getIsolationLevel())) {
      Logs.RETRY.warn(
          beanMethod.name()
              + " is @Durable, and its transaction's isolation is above READ COMMITTED. Its row is removed after the commit, so a crash can make it take effect twice."
              + " For exactly once, write @Transactional(isolation = Isolation.READ_COMMITTED).");
    }
    for (Class<?> declared : beanMethod.method().getExceptionTypes()) {
      boolean checked =
          !RuntimeException.class.isAssignableFrom(declared)
              && !Error.class.isAssignableFrom(declared);
      if (checked && !rollsBack(attribute, declared)) {
        Logs.RETRY.warn(
            beanMethod.name()
                + " is @Durable and declares "
                + declared.getName()
                + ", on which its transaction commits. That makes a dead letter, not a retry."
                + " Add rollbackFor = "
                + declared.getSimpleName()
                + ".class to @Transactional.");
      }
    }
  }

  /**
   * Whether a checked exception rolls the transaction back. Spring's rules only judge instances,
   * and an arbitrary class has no constructor to call, so this finds the nearest rule itself.
   */
  private static boolean rollsBack(TransactionAttribute attribute, Class<?> checked) {
    if (attribute instanceof RuleBasedTransactionAttribute rules) {
      for (Class<?> type = checked; type != Object.class; type = type.getSuperclass()) {
        for (RollbackRuleAttribute rule : rules.getRollbackRules()) {
          String pattern = rule.getExceptionName();
          // A rule names a class, or else a part of the names of classes.
          if (type.getName().equals(pattern)
              || (type.getName().contains(pattern)
                  && !ClassUtils.isPresent(pattern, checked.getClassLoader()))) {
            return !(rule instanceof NoRollbackRuleAttribute);
          }
        }
      }
    }
    return attribute.rollbackOn(new Exception());
  }
}
