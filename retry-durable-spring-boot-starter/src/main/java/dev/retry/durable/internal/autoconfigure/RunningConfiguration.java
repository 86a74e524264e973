package dev.retry.durable.internal.autoconfigure;

import dev.retry.durable.internal.DurableProperties;
import dev.retry.durable.internal.method.DurableMethods;
import dev.retry.durable.internal.run.StepRunner;
import dev.retry.durable.internal.run.Workers;
import dev.retry.durable.internal.store.CallChanges;
import dev.retry.durable.internal.store.CallTable;
import dev.retry.durable.internal.store.Database;
import dev.retry.durable.internal.store.OpenTransaction;
import dev.retry.durable.internal.store.Schema;
import dev.retry.spring.strategy.StrategyRegistry;
import dev.retry.spring.transaction.Transactions;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.annotation.Bean;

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
  Workers devRetryDurableWorkers(
      Database database,
      CallTable table,
      OpenTransaction open,
      DurableMethods methods,
      DurableProperties properties,
      StrategyRegistry strategies) {
    var runner = new StepRunner(table, database, open, properties);
    return new Workers(
        database, properties, methods, runner, strategies.settings().shutdownGrace());
  }
}
