package dev.retry.spring.strategy;

import dev.retry.FailedAttempt;
import dev.retry.FinishedCall;
import dev.retry.RetryClock;
import dev.retry.RetryListener;
import dev.retry.internal.policy.Listeners;
import dev.retry.spring.RetryCustomizer;
import dev.retry.spring.config.Problems;
import dev.retry.spring.config.RetrySetupException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanCreationException;
import org.springframework.beans.factory.BeanCurrentlyInCreationException;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.NoUniqueBeanDefinitionException;
import org.springframework.core.env.Environment;
import org.springframework.core.task.VirtualThreadTaskExecutor;

/**
 * The application's beans that every retry shares. They are fetched late, because one of them may
 * need a bean that is retried. Until then, this object stands in for the listeners.
 */
public final class UserBeans implements RetryListener {

  private static final String EXECUTOR_BEAN = "retryExecutor";

  /** The beans that a retry is built with. */
  record Parts(
      @Nullable RetryClock clock, @Nullable Executor executor, List<RetryCustomizer> customizers) {}

  private final ListableBeanFactory beans;
  private final Environment environment;
  private volatile @Nullable Parts parts;
  private volatile @Nullable List<RetryListener> listeners;

  UserBeans(ListableBeanFactory beans, Environment environment) {
    this.beans = beans;
    this.environment = environment;
  }

  /**
   * Fetches the beans and keeps them, so that no call has to look them up and a closing context is
   * never asked.
   */
  void fetch() {
    parts = parts();
    listeners = all(beans, RetryListener.class);
  }

  Parts parts() {
    Parts known = parts;
    return known != null
        ? known
        : new Parts(clock(), executor(), all(beans, RetryCustomizer.class));
  }

  /** Returns the application's listeners once they are known, and this stand-in before that. */
  List<RetryListener> listeners() {
    return Objects.requireNonNullElse(listeners, List.of(this));
  }

  @Override
  public void onFailure(FailedAttempt failed) {
    listenersNow().onFailure(failed);
  }

  @Override
  public void onFinish(FinishedCall call) {
    listenersNow().onFinish(call);
  }

  private Listeners listenersNow() {
    return new Listeners(
        Objects.requireNonNullElseGet(listeners, () -> all(beans, RetryListener.class)));
  }

  /** Returns the beans of a type that can be made now, in their order. */
  public static <T> List<T> all(ListableBeanFactory beans, Class<T> type) {
    try {
      return beans.getBeanProvider(type).orderedStream().toList();
    } catch (BeanCreationException failed) {
      if (!failed.contains(BeanCurrentlyInCreationException.class)) {
        throw failed;
      }
      // One of the beans depends on the bean that is making this call. This look-up leaves it out.
      return List.copyOf(beans.getBeansOfType(type).values());
    }
  }

  private @Nullable RetryClock clock() {
    try {
      return beans.getBeanProvider(RetryClock.class).getIfAvailable();
    } catch (NoUniqueBeanDefinitionException several) {
      // No retry can be made without the clock, so this cannot wait for the other checks.
      var problems = new Problems();
      problems.add(
          "There are several RetryClock beans: " + several.getBeanNamesFound() + ".",
          "Keep one, or mark one @Primary.");
      throw new RetrySetupException(problems.report());
    }
  }

  private @Nullable Executor executor() {
    if (beans.containsBean(EXECUTOR_BEAN) && beans.isTypeMatch(EXECUTOR_BEAN, Executor.class)) {
      return beans.getBean(EXECUTOR_BEAN, Executor.class);
    }
    boolean virtual =
        Runtime.version().feature() >= 21
            && environment.getProperty("spring.threads.virtual.enabled", Boolean.class, false);
    return virtual ? new VirtualThreadTaskExecutor("retry-virtual-") : null;
  }
}
