package dev.retry.durable.internal.autoconfigure;

import static org.springframework.beans.factory.config.BeanDefinition.ROLE_INFRASTRUCTURE;

import dev.retry.durable.internal.DurableProperties;
import dev.retry.durable.internal.context.AttemptSpans;
import dev.retry.durable.internal.context.CallContext;
import dev.retry.durable.internal.context.MicrometerSpans;
import dev.retry.durable.internal.enqueue.CallEnqueuer;
import dev.retry.durable.internal.enqueue.CallerWrites;
import dev.retry.durable.internal.enqueue.DurableAdapters;
import dev.retry.durable.internal.enqueue.JtaTransactions;
import dev.retry.durable.internal.method.DurableMethods;
import dev.retry.durable.internal.run.Workers;
import dev.retry.durable.internal.store.CallChanges;
import dev.retry.durable.internal.store.Database;
import dev.retry.durable.internal.store.OpenTransaction;
import dev.retry.durable.internal.store.Schema;
import dev.retry.spring.autoconfigure.RetryAutoConfiguration;
import dev.retry.spring.config.Problems;
import dev.retry.spring.method.RetriedMethods;
import dev.retry.spring.method.RetryDeclarations;
import dev.retry.spring.transaction.Transactions;
import io.micrometer.tracing.Tracer;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import javax.sql.DataSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.jdbc.metadata.CompositeDataSourcePoolMetadataProvider;
import org.springframework.boot.jdbc.metadata.DataSourcePoolMetadataProvider;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Role;
import org.springframework.core.env.Environment;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.SingletonSupplier;

/** The beans that find durable methods and store their calls. */
@AutoConfiguration(after = RetryAutoConfiguration.class)
@Import({
  RunningConfiguration.class,
  AdminConfiguration.class,
  DurableAutoConfiguration.Tracing.class
})
public class DurableAutoConfiguration {

  private static final String DATABASE = "devRetryDurableDatabase";

  DurableAutoConfiguration() {}

  @Bean
  @Role(ROLE_INFRASTRUCTURE)
  static DurableProperties devRetryDurableProperties(Environment environment) {
    return DurableProperties.read(environment);
  }

  @Bean
  @Role(ROLE_INFRASTRUCTURE)
  static OffSwitch devRetryDurableOffSwitch() {
    return new OffSwitch();
  }

  @Bean
  @Role(ROLE_INFRASTRUCTURE)
  static DurableAdapters devRetryDurableAdapters(
      ObjectProvider<CallEnqueuer> enqueuer, ConfigurableListableBeanFactory beans) {
    return new DurableAdapters(enqueuer, beans);
  }

  @Bean(DATABASE)
  Database devRetryDurableDatabase(
      ObjectProvider<DataSource> sources,
      ConfigurableListableBeanFactory beans,
      Environment environment) {
    DataSource source = sources.getIfUnique();
    String[] pools = beans.getBeanNamesForType(DataSource.class, false, false);
    if (source == null) {
      var problems = new Problems();
      problems.add(
          "Durable calls need one DataSource, and there is none or there are several.",
          cureForDataSource(pools, beans, environment));
      problems.throwIfAny();
    }
    // Spring records no dependency on a bean that comes from an ObjectProvider. Record it here, so
    // that the pool closes after our workers stop.
    for (String pool : pools) {
      beans.registerDependentBean(pool, DATABASE);
    }
    return new Database(Objects.requireNonNull(source));
  }

  private static String cureForDataSource(
      String[] pools, ConfigurableListableBeanFactory beans, Environment environment) {
    if (pools.length > 1) {
      return "Mark one of " + String.join(", ", pools) + " @Primary.";
    }
    boolean urlIsIgnored =
        environment.containsProperty("spring.datasource.url")
            || ClassUtils.isPresent("io.r2dbc.spi.ConnectionFactory", beans.getBeanClassLoader());
    return (urlIsIgnored
            ? "Declare a DataSource bean: where an application has R2DBC, Boot makes none from spring.datasource.url."
            : "Set spring.datasource.url.")
        + " For a training run without a database, set retry.durable.enabled=false.";
  }

  @Bean
  DurableMethods devRetryDurableMethods(
      ConfigurableListableBeanFactory beans, RetryDeclarations placements, RetriedMethods retried) {
    return new DurableMethods(beans, placements, retried);
  }

  @Bean
  DurableCheck devRetryDurableCheck(
      DurableMethods methods,
      Schema schema,
      Transactions transactions,
      DurableProperties properties,
      ConfigurableListableBeanFactory beans,
      ObjectProvider<DataSourcePoolMetadataProvider> pools) {
    var pool =
        new CompositeDataSourcePoolMetadataProvider(pools.stream().toList())
            .getDataSourcePoolMetadata(schema.table().database().source());
    var reactive =
        List.of(beans.getBeanNamesForType(ReactiveTransactionManager.class, true, false));
    return new DurableCheck(methods, schema, transactions, reactive, properties.threads(), pool);
  }

  @Bean
  CallerWrites devRetryDurableWrites(
      Database database,
      OpenTransaction open,
      Transactions transactions,
      Workers workers,
      ConfigurableListableBeanFactory beans) {
    BooleanSupplier inJtaTransaction =
        ClassUtils.isPresent(
                "jakarta.transaction.UserTransaction", CallerWrites.class.getClassLoader())
            ? new JtaTransactions(database.source(), beans)
            : () -> false;
    return new CallerWrites(database, open, inJtaTransaction, transactions, workers);
  }

  @Bean(DurableMethods.ENQUEUER_BEAN)
  CallEnqueuer devRetryDurableStore(
      Schema schema,
      CallChanges changes,
      CallerWrites writes,
      DurableMethods methods,
      CallContext context) {
    return new CallEnqueuer(schema, changes, writes, methods, context);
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
}
