package dev.retry.durable.internal.autoconfigure;

import dev.retry.durable.DeadLetters;
import dev.retry.durable.internal.DurableProperties;
import dev.retry.durable.internal.admin.CallEditor;
import dev.retry.durable.internal.admin.CallFinder;
import dev.retry.durable.internal.admin.CallReader;
import dev.retry.durable.internal.admin.DeadLettersEndpoint;
import dev.retry.durable.internal.admin.DeadLettersEndpointWrites;
import dev.retry.durable.internal.admin.DurableCallsEndpoint;
import dev.retry.durable.internal.admin.DurableCallsEndpointWrites;
import dev.retry.durable.internal.admin.DurableMeters;
import dev.retry.durable.internal.admin.DurableSection;
import dev.retry.durable.internal.admin.JdbcDurableCalls;
import dev.retry.durable.internal.admin.RowCounter;
import dev.retry.durable.internal.admin.StoredDeadLetters;
import dev.retry.durable.internal.enqueue.CallerWrites;
import dev.retry.durable.internal.method.DurableMethods;
import dev.retry.durable.internal.run.Workers;
import dev.retry.durable.internal.store.CallChanges;
import dev.retry.durable.internal.store.CallTable;
import dev.retry.durable.internal.store.Schema;
import dev.retry.spring.observe.UnknownParameterCheck;
import dev.retry.spring.observe.WritableEndpointCondition;
import dev.retry.spring.strategy.StrategyRegistry;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Optional;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Import;

/** The beans by which code and people reach stored calls. */
@Import({AdminConfiguration.Metrics.class, AdminConfiguration.Actuator.class})
class AdminConfiguration {

  @Bean
  JdbcDurableCalls.Access devRetryDurableAccess(
      Schema schema,
      DurableMethods methods,
      CallChanges changes,
      CallerWrites writes,
      Workers workers) {
    CallTable table = schema.table();
    var finder = new CallFinder(schema, methods);
    return new JdbcDurableCalls.Access(
        new CallReader(table, finder, workers::whyHeld),
        new CallEditor(table.database(), finder, changes, writes),
        workers::runDue);
  }

  @Bean
  JdbcDurableCalls devRetryDurableCalls(Optional<JdbcDurableCalls.Access> access) {
    return new JdbcDurableCalls(access.orElse(null));
  }

  @Bean
  DeadLetters devRetryDeadLetters(JdbcDurableCalls calls) {
    return new StoredDeadLetters(calls);
  }

  @Bean
  RowCounter devRetryDurableRowCounter(
      CallTable table,
      DurableMethods methods,
      DurableProperties properties,
      Workers workers,
      ObjectProvider<RowCounter.Listener> meters) {
    return new RowCounter(
        table, methods, workers, properties.pollInterval(), meters.stream().toList());
  }

  @Bean
  DurableSection devRetryDurableSection(
      DurableProperties properties, Optional<RowCounter> counter) {
    return new DurableSection(properties, counter.orElse(null));
  }

  @ConditionalOnClass(name = "io.micrometer.core.instrument.MeterRegistry")
  static class Metrics {
    @Bean
    DurableMeters devRetryDurableMeters(ObjectProvider<MeterRegistry> registry) {
      return new DurableMeters(registry::getIfUnique);
    }
  }

  @ConditionalOnClass(
      name =
          "org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint")
  static class Actuator {
    @Bean
    @ConditionalOnAvailableEndpoint
    DeadLettersEndpoint devRetryDeadLettersEndpoint(JdbcDurableCalls calls) {
      return new DeadLettersEndpoint(calls);
    }

    @Bean
    @ConditionalOnAvailableEndpoint(DeadLettersEndpoint.class)
    @Conditional(WritableEndpointCondition.class)
    DeadLettersEndpointWrites devRetryDeadLettersEndpointWrites(
        DeadLetters letters, StrategyRegistry strategies) {
      return new DeadLettersEndpointWrites(letters, strategies);
    }

    @Bean
    @ConditionalOnAvailableEndpoint
    DurableCallsEndpoint devRetryDurableCallsEndpoint(
        JdbcDurableCalls calls, StrategyRegistry strategies) {
      return new DurableCallsEndpoint(calls, strategies);
    }

    @Bean
    @ConditionalOnAvailableEndpoint(DurableCallsEndpoint.class)
    @Conditional(WritableEndpointCondition.class)
    DurableCallsEndpointWrites devRetryDurableCallsEndpointWrites(
        JdbcDurableCalls calls, StrategyRegistry strategies) {
      return new DurableCallsEndpointWrites(calls, strategies);
    }

    @Bean
    @ConditionalOnAvailableEndpoint(DurableCallsEndpoint.class)
    UnknownParameterCheck devRetryDurableCallsParameters() {
      return new UnknownParameterCheck(DurableCallsEndpoint.ID);
    }
  }
}
