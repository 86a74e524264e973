package dev.retry.spring.autoconfigure;

import dev.retry.internal.spi.Guard;
import dev.retry.internal.time.Shutdown;
import dev.retry.spring.ResponseReader;
import dev.retry.spring.Retries;
import dev.retry.spring.check.StartupCheck;
import dev.retry.spring.client.ClientRules;
import dev.retry.spring.config.Logs;
import dev.retry.spring.config.Problems;
import dev.retry.spring.context.Carriers;
import dev.retry.spring.method.BeanMethod;
import dev.retry.spring.method.GuardFactory;
import dev.retry.spring.method.JdkReturnAdapter;
import dev.retry.spring.method.ProxyKinds;
import dev.retry.spring.method.RetriedMethods;
import dev.retry.spring.method.RetryDeclaration;
import dev.retry.spring.method.RetryDeclarations;
import dev.retry.spring.method.RetryInterceptor;
import dev.retry.spring.method.ReturnAdapter;
import dev.retry.spring.observe.CallReporters;
import dev.retry.spring.reactive.FlowAdapter;
import dev.retry.spring.reactive.PublisherAdapter;
import dev.retry.spring.reactive.SuspendAdapter;
import dev.retry.spring.strategy.ConfiguredRetries;
import dev.retry.spring.strategy.StrategyRegistry;
import dev.retry.spring.strategy.UserBeans;
import dev.retry.spring.transaction.Transactions;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.env.Environment;
import org.springframework.scheduling.annotation.AsyncAnnotationBeanPostProcessor;
import org.springframework.util.ClassUtils;

/**
 * Puts the starter's parts together. It runs before Spring has set up its post-processors, so it
 * must make none of the application's beans. The parts fetch those later.
 */
final class Wiring {

  /** The class whose presence shows that the application can have transactions. */
  static final String TRANSACTIONS = "org.springframework.transaction.TransactionExecutionListener";

  final Shutdown shutdown = new Shutdown();
  final CallReporters observers;
  final StrategyRegistry strategies;
  final RetryDeclarations placements;
  final RetriedMethods methods;
  final @Nullable Transactions transactions;

  private final ConfigurableListableBeanFactory beans;
  private final boolean hasReactor;
  private final Carriers carriers;
  private volatile @Nullable List<ResponseReader> readers;
  private final Supplier<List<ReturnAdapter.Finder>> finders;

  Wiring(ConfigurableListableBeanFactory beans, Environment environment) {
    this.beans = beans;
    hasReactor = has("reactor.core.publisher.Mono");
    finders =
        later(
            () ->
                List.copyOf(
                    beans.getBeansOfType(ReturnAdapter.Finder.class, false, false).values()));
    observers = new CallReporters(beans);
    carriers = new Carriers(() -> Carriers.available(beans, observers.carrier()));
    var rules = new ClientRules(this::readers, beans.getBeanClassLoader());
    strategies = new StrategyRegistry(beans, environment, shutdown, rules, carriers::capture);
    strategies.observeWith(observers);
    transactions = has(TRANSACTIONS) ? new Transactions(beans) : null;
    placements = new RetryDeclarations(strategies.settings(), beans);
    GuardFactory guards = transactions == null ? beanMethod -> Guard.NONE : transactions;
    methods = new RetriedMethods(placements, strategies, guards, this::adapter, environment, beans);
  }

  RetryInterceptor interceptor() {
    return new RetryInterceptor(
        placements, new ProxyKinds(beans), methods, strategies.settings().adviceOrder());
  }

  Retries retries() {
    return new ConfiguredRetries(
        strategies, name -> transactions == null ? Guard.NONE : transactions.forRetries(name));
  }

  StartupCheck check() {
    return new StartupCheck(
        beans,
        strategies,
        placements,
        methods,
        beanMethod -> transactions != null && transactions.isTransactional(beanMethod),
        beanMethod -> transactions != null && transactions.writes(beanMethod));
  }

  /**
   * Fetches the application's beans once all exist, so that no call has to and a closing context is
   * never asked. Then it puts the settings in force.
   */
  void started(Problems problems) {
    readers = readers();
    if (transactions != null) {
      transactions.started();
    }
    strategies.started(problems);
  }

  private List<ResponseReader> readers() {
    List<ResponseReader> known = readers;
    return known != null ? known : UserBeans.all(beans, ResponseReader.class);
  }

  private ReturnAdapter adapter(RetryDeclaration placement, Problems problems) {
    for (ReturnAdapter.Finder finder : finders.get()) {
      ReturnAdapter found = finder.find(placement, problems);
      if (found != null) {
        return found;
      }
    }
    BeanMethod beanMethod = placement.beanMethod();
    if (placement.others().containsKey("dev.retry.durable.Durable")) {
      Logs.RETRY.warn(
          beanMethod.name()
              + " is @Durable, but this context lacks the auto-configuration of durable calls, as a test slice does."
              + " Its calls are not stored: they run in place, and end with the process. To store them, use @SpringBootTest"
              + " or stop excluding DurableAutoConfiguration.");
    }
    ReturnAdapter reactive = null;
    if (beanMethod.usesCoroutines()) {
      if (hasReactor && has("kotlinx.coroutines.reactor.MonoKt")) {
        reactive =
            beanMethod.isSuspending()
                ? SuspendAdapter.of(beanMethod, carriers)
                : FlowAdapter.of(carriers);
      }
    } else if (hasReactor) {
      reactive = PublisherAdapter.of(beanMethod, carriers);
    }
    return reactive == null
        ? JdkReturnAdapter.of(beanMethod, this::isAsyncEnabled, problems)
        : reactive;
  }

  /**
   * Searches by type, because the processor's bean name differs between Spring 6 and 7. A parent
   * context's processor does not count.
   */
  private boolean isAsyncEnabled() {
    return beans.getBeanNamesForType(AsyncAnnotationBeanPostProcessor.class, false, false).length
        > 0;
  }

  private boolean has(String type) {
    return ClassUtils.isPresent(type, beans.getBeanClassLoader());
  }

  /**
   * Fetches a value on first use. It holds no lock meanwhile, because making a bean may run a
   * retried method.
   */
  private static <T> Supplier<T> later(Supplier<T> fetch) {
    var known = new AtomicReference<@Nullable T>();
    return () -> {
      T value = known.get();
      if (value == null) {
        value = fetch.get();
        known.set(value);
      }
      return value;
    };
  }
}
