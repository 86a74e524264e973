package dev.retry.spring.transaction;

import dev.retry.internal.spi.Guard;
import dev.retry.spring.method.BeanMethod;
import dev.retry.spring.method.GuardFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.scope.ScopedObject;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.interceptor.TransactionAspectSupport;
import org.springframework.transaction.interceptor.TransactionAttribute;
import org.springframework.transaction.support.TransactionTemplate;

/** Listens to an application's transaction managers, and gives each retry its guard. */
public final class Transactions implements GuardFactory {

  private final ConfigurableListableBeanFactory beans;
  private final Map<String, Guard> byStrategy = new ConcurrentHashMap<>();

  /**
   * Our listener on each blocking manager. The set is weak because a manager can be a prototype.
   */
  private final Set<TransactionListener> listeners = Collections.newSetFromMap(new WeakHashMap<>());

  /** Guarded by the lock of {@link #listeners}. */
  private final List<TransactionExecutionListener> subscribers = new ArrayList<>();

  /**
   * Whether attempts are watched. It is true during start-up, because the first manager may be made
   * in the middle of an attempt.
   */
  private volatile boolean inUse = true;

  private volatile boolean searched;
  private volatile boolean hasManager;
  private volatile @Nullable String unobservableManager;

  public Transactions(ConfigurableListableBeanFactory beans) {
    this.beans = beans;
  }

  @Override
  public Guard forMethod(BeanMethod beanMethod) {
    return new TransactionGuard(
        this, beanMethod.name(), new DeclaredTransaction(beanMethod, beans));
  }

  public Guard forRetries(String strategyName) {
    return byStrategy.computeIfAbsent(
        strategyName, name -> new TransactionGuard(this, "A call of strategy " + name, null));
  }

  /**
   * Starts to listen to this bean if it is a transaction manager or has one. Every bean is passed
   * here.
   */
  public void observe(Object bean) {
    if (bean instanceof TransactionTemplate template && template.getTransactionManager() != null) {
      observe(template.getTransactionManager());
    } else if (bean instanceof TransactionAspectSupport advice
        && advice.getTransactionManager() != null) {
      observe(advice.getTransactionManager());
    } else if (bean instanceof TransactionManager && !(bean instanceof ScopedObject)) {
      if (bean instanceof ConfigurableTransactionManager manager) {
        listenTo(manager);
      } else {
        unobservableManager = bean.getClass().getName();
      }
      hasManager = true;
      inUse = true;
    }
  }

  /**
   * Is called once all singletons exist. Without any manager, attempts are not watched from then
   * on.
   */
  public void started() {
    search();
    inUse = hasManager;
  }

  /**
   * Finds the managers that pass no post-processor of this context, such as a parent's, and notes
   * those that are lazy.
   */
  private void search() {
    for (BeanFactory level = beans;
        level instanceof ConfigurableListableBeanFactory factory;
        level = factory.getParentBeanFactory()) {
      for (String name : factory.getBeanNamesForType(TransactionManager.class, true, false)) {
        hasManager = true;
        if (factory.containsSingleton(name)) {
          observe(factory.getBean(name));
        } else if (!factory.equals(beans)) {
          // Nothing would tell us when the parent makes its lazy manager, so it is made now.
          if (factory.isSingleton(name)) {
            observe(factory.getBean(name));
          } else {
            unobservableManager = name;
          }
        }
      }
    }
    searched = true;
  }

  boolean inUse() {
    if (!inUse) {
      return false;
    }
    if (!searched) {
      search();
    }
    return true;
  }

  /** Returns the name of a manager that takes no listener, or null if all do. */
  @Nullable String unobservableManager() {
    return unobservableManager;
  }

  /** Returns the transaction that an annotation or advice declares for the method, or null. */
  public @Nullable TransactionAttribute attributeOf(BeanMethod beanMethod) {
    return new DeclaredTransaction(beanMethod, beans).attribute();
  }

  public boolean isTransactional(BeanMethod beanMethod) {
    return attributeOf(beanMethod) != null;
  }

  /** Whether the method is declared to run in a read-write transaction. */
  public boolean writes(BeanMethod beanMethod) {
    return new DeclaredTransaction(beanMethod, beans).writes();
  }

  private void listenTo(ConfigurableTransactionManager manager) {
    TransactionListener listener = TransactionListener.of(manager);
    synchronized (listeners) {
      if (!(manager instanceof ReactiveTransactionManager) && listeners.add(listener)) {
        listener.subscribers.addAllAbsent(subscribers);
      }
    }
  }

  /**
   * Passes every event of every blocking transaction manager on to a subscriber, including those of
   * a parent's managers and of managers that are made later.
   *
   * @return what ends the subscription, which matters because a parent's manager lives on
   */
  public Runnable subscribe(TransactionExecutionListener subscriber) {
    search();
    synchronized (listeners) {
      subscribers.add(subscriber);
      listeners.forEach(listener -> listener.subscribers.addIfAbsent(subscriber));
    }
    return () -> {
      synchronized (listeners) {
        subscribers.remove(subscriber);
        listeners.forEach(listener -> listener.subscribers.remove(subscriber));
      }
    };
  }

  /** The context of the attempt that this thread works for. It is valid until that attempt ends. */
  public CommitReporter currentAttempt() {
    return new CommitReporter(ThreadWatches.all());
  }
}
