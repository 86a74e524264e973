package dev.retry.durable.internal.autoconfigure;

import dev.retry.durable.internal.DurableProperties;
import dev.retry.durable.internal.context.CallContext;
import dev.retry.durable.internal.method.DurableMethods;
import dev.retry.durable.internal.run.FailureReports;
import dev.retry.durable.internal.run.StepRunner;
import dev.retry.durable.internal.run.WorkerSettings;
import dev.retry.durable.internal.run.Workers;
import dev.retry.durable.internal.store.CallChanges;
import dev.retry.durable.internal.store.CallTable;
import dev.retry.durable.internal.store.Database;
import dev.retry.durable.internal.store.OpenTransaction;
import dev.retry.durable.internal.store.Schema;
import dev.retry.durable.internal.turn.StallWarnings;
import dev.retry.spring.method.RetriedMethods;
import dev.retry.spring.strategy.StrategyRegistry;
import dev.retry.spring.transaction.Transactions;
import java.util.List;
import java.util.function.Supplier;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.jdbc.metadata.CompositeDataSourcePoolMetadataProvider;
import org.springframework.boot.jdbc.metadata.DataSourcePoolMetadataProvider;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.core.env.Environment;
import org.springframework.transaction.PlatformTransactionManager;

/** The beans that keep stored calls in the table and run them. */
class RunningConfiguration {

  /** It is made after Flyway and Liquibase have run, which may bring the table. */
  @Bean
  @DependsOnDatabaseInitialization
  Schema devRetryDurableSchema(Database database, DurableProperties properties) {
    return new Schema(database, properties);
  }

  @Bean
  CallTable devRetryDurableTable(Schema schema) {
    return schema.table();
  }

  @Bean
  CallChanges devRetryDurableChanges(CallTable table) {
    return new CallChanges(table);
  }

  @Bean
  OpenTransaction devRetryDurableTransaction(Database database, Transactions transactions) {
    return new OpenTransaction(database.source(), transactions);
  }

  @Bean
  StepRunner devRetryDurableSteps(
      Schema schema,
      OpenTransaction open,
      Transactions transactions,
      CallContext context,
      StrategyRegistry strategies,
      DurableProperties properties) {
    var failures = new FailureReports(properties.storeMessages(), strategies::statusOf);
    return new StepRunner(schema, open, transactions, context, failures, properties);
  }

  @Bean
  WorkerSettings devRetryDurableWorkerSettings(
      DurableProperties properties,
      Database database,
      StrategyRegistry strategies,
      Environment environment,
      ObjectProvider<DataSourcePoolMetadataProvider> pools,
      ObjectProvider<StallWarnings.Patience> patience) {
    var pool =
        new CompositeDataSourcePoolMetadataProvider(pools.stream().toList())
            .getDataSourcePoolMetadata(database.source());
    Integer poolSize = pool == null ? null : pool.getMax();
    boolean virtualThreads =
        environment.getProperty("spring.threads.virtual.enabled", Boolean.class, false)
            && Runtime.version().feature() >= 21;
    return new WorkerSettings(
        properties.threads(),
        virtualThreads,
        poolSize == null || poolSize <= 0 ? null : poolSize,
        strategies.settings().shutdownGrace(),
        patience.getIfAvailable(() -> StallWarnings.Patience.DEFAULT));
  }

  @Bean
  Workers devRetryDurableWorkers(
      StepRunner steps,
      DurableMethods methods,
      RetriedMethods retried,
      DurableProperties properties,
      WorkerSettings settings,
      ConfigurableListableBeanFactory beans) {
    // Injection would leave out a second database's manager, which is often no default candidate.
    Supplier<List<PlatformTransactionManager>> managers =
        () ->
            List.copyOf(
                BeanFactoryUtils.beansOfTypeIncludingAncestors(
                        beans, PlatformTransactionManager.class)
                    .values());
    return new Workers(steps, methods, retried, properties, settings, managers);
  }

  /** Its name is its key in the health endpoint. With durable calls switched off, it is up. */
  @Bean
  @Conditional(HealthIndicatorFactory.Wanted.class)
  @ImportRuntimeHints(HealthIndicatorFactory.Hints.class)
  static HealthIndicatorFactory durableCallsHealthIndicator(ObjectProvider<Workers> workers) {
    return new HealthIndicatorFactory(
        () -> {
          Workers running = workers.getIfAvailable();
          return running == null ? null : running.problem();
        });
  }
}
