package dev.retry.durable.internal.autoconfigure;

import static org.springframework.beans.factory.config.BeanDefinition.ROLE_INFRASTRUCTURE;

import dev.retry.durable.DeadLetters;
import dev.retry.durable.internal.DurableProperties;
import dev.retry.durable.internal.admin.DeadLettersEndpoint;
import dev.retry.durable.internal.admin.DeadLettersEndpointWrites;
import dev.retry.durable.internal.admin.DurableMeters;
import dev.retry.durable.internal.admin.RowCounter;
import dev.retry.durable.internal.admin.StoredDeadLetters;
import dev.retry.durable.internal.context.AttemptSpans;
import dev.retry.durable.internal.context.CallContext;
import dev.retry.durable.internal.context.MicrometerSpans;
import dev.retry.durable.internal.enqueue.CallEnqueuer;
import dev.retry.durable.internal.enqueue.CallerWrites;
import dev.retry.durable.internal.enqueue.DurableAdapters;
import dev.retry.durable.internal.method.DurableMethods;
import dev.retry.durable.internal.run.Workers;
import dev.retry.durable.internal.store.CallTable;
import dev.retry.durable.internal.store.Database;
import dev.retry.durable.internal.store.OpenTransaction;
import dev.retry.spring.autoconfigure.RetryAutoConfiguration;
import dev.retry.spring.config.Problems;
import dev.retry.spring.method.Placements;
import dev.retry.spring.method.RetriedMethods;
import dev.retry.spring.observe.WritesAllowed;
import dev.retry.spring.strategy.StrategyRegistry;
import dev.retry.spring.transaction.Transactions;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.tracing.Tracer;
import java.util.List;
import java.util.Objects;
import javax.sql.DataSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.jdbc.metadata.CompositeDataSourcePoolMetadataProvider;
import org.springframework.boot.jdbc.metadata.DataSourcePoolMetadataProvider;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Role;
import org.springframework.core.env.Environment;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.util.function.SingletonSupplier;

/** The beans of durable calls. */
@AutoConfiguration(after = RetryAutoConfiguration.class)
@Import({
  RunningConfiguration.class,
  DurableAutoConfiguration.Tracing.class,
  DurableAutoConfiguration.Metrics.class,
  DurableAutoConfiguration.Actuator.class
})
public class DurableAutoConfiguration {

  private static final String DATABASE = "devRetryDurableDatabase";

  DurableAutoConfiguration() {}

  @Bean
  @Role(ROLE_INFRASTRUCTURE)
  static DurableAdapters devRetryDurableAdapters(ObjectProvider<CallEnqueuer> store) {
    return new DurableAdapters(SingletonSupplier.of(store::getObject));
  }

  @Bean
  DurableProperties devRetryDurableProperties(Environment environment) {
    return DurableProperties.read(environment);
  }

  @Bean(DATABASE)
  Database devRetryDurableDatabase(
      ObjectProvider<DataSource> sources, ConfigurableListableBeanFactory beans) {
    DataSource source = sources.getIfUnique();
    if (source == null) {
      var problems = new Problems();
      problems.add(
          "Durable calls need one DataSource, and there is none or there are several.",
          "Set spring.datasource.url, or mark one @Primary.");
      problems.throwIfAny();
    }
    // A provider leaves no trace, and the pool must close last.
    for (String pool : beans.getBeanNamesForType(DataSource.class, false, false)) {
      beans.registerDependentBean(pool, DATABASE);
    }
    return new Database(Objects.requireNonNull(source));
  }

  @Bean
  DurableMethods devRetryDurableMethods(
      ConfigurableListableBeanFactory beans, Placements placements, RetriedMethods retried) {
    return new DurableMethods(beans, placements, retried);
  }

  @Bean
  DurableCheck devRetryDurableCheck(
      DurableMethods methods,
      Database database,
      DurableProperties properties,
      ConfigurableListableBeanFactory beans,
      ObjectProvider<DataSourcePoolMetadataProvider> pools) {
    var pool =
        new CompositeDataSourcePoolMetadataProvider(pools.stream().toList())
            .getDataSourcePoolMetadata(database.source());
    var reactive =
        List.of(beans.getBeanNamesForType(ReactiveTransactionManager.class, true, false));
    return new DurableCheck(
        methods, database, new Transactions(beans), reactive, properties.threads(), pool);
  }

  @Bean
  CallerWrites devRetryDurableWrites(Database database, OpenTransaction open, Workers workers) {
    return new CallerWrites(database, open, workers::wake);
  }

  @Bean(CallEnqueuer.BEAN)
  CallEnqueuer devRetryDurableStore(CallTable table, CallerWrites writes, DurableMethods methods) {
    return new CallEnqueuer(table, writes, methods);
  }

  @Bean
  DeadLetters devRetryDeadLetters(CallTable table, CallerWrites writes) {
    return new StoredDeadLetters(table, writes);
  }

  @Bean
  RowCounter devRetryDurableCensus(
      CallTable table,
      Database database,
      DurableMethods methods,
      DurableProperties properties,
      ObjectProvider<RowCounter.Reader> meters) {
    return new RowCounter(
        table, database, methods, properties.pollInterval(), meters.stream().toList());
  }

  @Bean
  CallContext devRetryDurableContext(
      DurableProperties properties, ObjectProvider<AttemptSpans> spans) {
    return new CallContext(properties.carry(), spans.getIfUnique(() -> AttemptSpans.NONE));
  }

  @ConditionalOnClass(name = "io.micrometer.tracing.Tracer")
  static class Tracing {
    @Bean
    AttemptSpans devRetryDurableSpans(ObjectProvider<Tracer> tracer) {
      return new MicrometerSpans(SingletonSupplier.of(() -> tracer.getIfUnique(() -> Tracer.NOOP)));
    }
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
    DeadLettersEndpoint devRetryDeadLettersEndpoint(DeadLetters letters) {
      return new DeadLettersEndpoint(letters);
    }

    @Bean
    @ConditionalOnAvailableEndpoint(DeadLettersEndpoint.class)
    @Conditional(WritesAllowed.class)
    DeadLettersEndpointWrites devRetryDeadLettersEndpointWrites(
        DeadLetters letters, StrategyRegistry strategies) {
      return new DeadLettersEndpointWrites(letters, strategies);
    }
  }
}
