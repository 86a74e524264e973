package dev.retry.spring.autoconfigure;

import static org.springframework.beans.factory.config.BeanDefinition.ROLE_INFRASTRUCTURE;

import dev.retry.spring.Retries;
import dev.retry.spring.check.StartupCheck;
import dev.retry.spring.config.Problems;
import dev.retry.spring.method.RetriedMethods;
import dev.retry.spring.method.RetryDeclarations;
import dev.retry.spring.method.RetryInterceptor;
import dev.retry.spring.observe.ActuatorConfiguration;
import dev.retry.spring.observe.CallReporters;
import dev.retry.spring.strategy.LiveSettings;
import dev.retry.spring.strategy.StrategyRegistry;
import dev.retry.spring.transaction.Transactions;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationContextAware;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Role;
import org.springframework.core.PriorityOrdered;

/**
 * Declares the starter's beans, most of which {@link Wiring} builds. No bean method has a
 * parameter, because each parameter would cost a search through all of the application's beans. The
 * names have a prefix, because other retry libraries own the plain ones.
 */
@AutoConfiguration(afterName = "org.springframework.boot.autoconfigure.aop.AopAutoConfiguration")
@Role(ROLE_INFRASTRUCTURE)
@Import({ProxyCreatorRegistrar.class, ActuatorConfiguration.class})
public class RetryAutoConfiguration implements ApplicationContextAware {

  private @Nullable ApplicationContext context;
  private @Nullable Wiring wiring;

  @Override
  public void setApplicationContext(ApplicationContext context) {
    this.context = context;
  }

  private Wiring wiring() {
    if (wiring == null) {
      var own = (ConfigurableApplicationContext) Objects.requireNonNull(context);
      wiring = new Wiring(own.getBeanFactory(), own.getEnvironment());
    }
    return wiring;
  }

  @Bean
  @Role(ROLE_INFRASTRUCTURE)
  RetryInterceptor devRetryAdvisor() {
    return wiring().interceptor();
  }

  @Bean
  @Role(ROLE_INFRASTRUCTURE)
  StrategyRegistry devRetryStrategies() {
    return wiring().strategies;
  }

  @Bean
  @Role(ROLE_INFRASTRUCTURE)
  RetriedMethods devRetryMethods() {
    return wiring().methods;
  }

  @Bean
  @Role(ROLE_INFRASTRUCTURE)
  RetryDeclarations devRetryPlacements() {
    return wiring().placements;
  }

  @Bean
  @Role(ROLE_INFRASTRUCTURE)
  @ConditionalOnClass(name = Wiring.TRANSACTIONS)
  Transactions devRetryTransactions() {
    return Objects.requireNonNull(wiring().transactions);
  }

  @Bean
  Retries devRetryRetries() {
    return wiring().retries();
  }

  @Bean
  LiveSettings devRetrySettings() {
    return new LiveSettings(wiring().strategies);
  }

  @Bean
  ShutdownSteps devRetryShutdownSteps() {
    return new ShutdownSteps(
        wiring().shutdown,
        wiring().strategies.settings().shutdownGrace(),
        Objects.requireNonNull(context));
  }

  @Bean
  CallReporters devRetryObservers() {
    return wiring().observers;
  }

  @Bean
  StartupProcessor devRetryStartUp() {
    return new StartupProcessor(wiring());
  }

  @Bean
  TransactionManagerProcessor devRetryListening() {
    return new TransactionManagerProcessor(wiring().transactions);
  }

  /**
   * Shows each bean to the start-up check, and starts the library once all singletons exist. It is
   * the last post-processor, so that it sees each bean's proxy.
   */
  static final class StartupProcessor implements BeanPostProcessor, SmartInitializingSingleton {
    private final Wiring wiring;
    private final StartupCheck check;

    StartupProcessor(Wiring wiring) {
      this.wiring = wiring;
      this.check = wiring.check();
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
      check.made(bean);
      return bean;
    }

    @Override
    public void afterSingletonsInstantiated() {
      Problems problems = wiring.strategies.problems();
      wiring.started(problems);
      check.run(problems);
    }
  }

  /**
   * Adds our listener to each transaction manager. It is among the first post-processors, so that
   * it also sees a manager that another post-processor needs.
   */
  static final class TransactionManagerProcessor implements BeanPostProcessor, PriorityOrdered {
    private final @Nullable Transactions transactions;

    TransactionManagerProcessor(@Nullable Transactions transactions) {
      this.transactions = transactions;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
      if (transactions != null) {
        transactions.observe(bean);
      }
      return bean;
    }

    @Override
    public int getOrder() {
      return LOWEST_PRECEDENCE;
    }
  }
}
