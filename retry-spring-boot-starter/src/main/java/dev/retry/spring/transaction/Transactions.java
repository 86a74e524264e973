package dev.retry.spring.transaction;

import dev.retry.internal.spi.Guard;
import dev.retry.spring.method.BeanMethod;
import dev.retry.spring.method.Guards;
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
public final class Transactions implements Guards {

  private final ConfigurableListableBeanFactory beans;
  private final Map<String, Guard> byStrategy = new ConcurrentHashMap<>();

  /**
   * Our listener on each blocking manager. The set is weak because a manager can be a prototype.
   */
  private final Set<TransactionListener> listeners = Collections.newSetFromMap(new WeakHashMap<>());

  /** Guarded by the lock of {@link #listeners}. */
  private final List<TransactionExecutionListener> subscribers = new ArrayList<>();

  /** True during start-up too: the first manager may be made in the middle of an attempt. */
  private volatile boolean inUse = true;

  private volatile boolean searched;
  private volatile boolean hasManager;
  private volatile @Nullable String deafManager;

  public Transactions(ConfigurableListableBeanFactory beans) {
    this.beans = beans;
  }

  @Override
  public Guard forMethod(BeanMethod site) {
    return new TransactionGuard(this, site.name(), new DeclaredTransaction(site, beans));
  }

  public Guard forRetries(String strategyName) {
    return byStrategy.computeIfAbsent(
        strategyName, name -> new TransactionGuard(this, "A call of strategy " + name, null));
  }

  /** Is shown every bean. */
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
        deafManager = bean.getClass().getName();
      }
      hasManager = true;
      inUse = true;
    }
  }

  /** All singletons exist. */
  public void started() {
    search();
    inUse = hasManager;
  }

  /** Finds the managers that pass no post-processor of this context, and those that are lazy. */
  private void search() {
    for (BeanFactory level = beans;
        level instanceof ConfigurableListableBeanFactory factory;
        level = factory.getParentBeanFactory()) {
      for (String name : factory.getBeanNamesForType(TransactionManager.class, true, false)) {
        hasManager = true;
        if (factory.containsSingleton(name)) {
          observe(factory.getBean(name));
        } else if (!factory.equals(beans)) {
          // Nobody would tell us when a parent makes it.
          if (factory.isSingleton(name)) {
            observe(factory.getBean(name));
          } else {
            deafManager = name;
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

  /** A manager that takes no listener, if there is one. */
  @Nullable String deafManager() {
    return deafManager;
  }

  /** What is declared for the method, by an annotation or by advice. */
  public @Nullable TransactionAttribute attributeOf(BeanMethod site) {
    return new DeclaredTransaction(site, beans).attribute();
  }

  public boolean isTransactional(BeanMethod site) {
    return attributeOf(site) != null;
  }

  /** Whether the method is declared to run in a read-write transaction. */
  public boolean writes(BeanMethod site) {
    return new DeclaredTransaction(site, beans).writes();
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
  public AttemptContext currentAttempt() {
    return new AttemptContext(ThreadWatches.all());
  }

  /** As {@link AttemptContext#committed}. */
  public static void committed(String name, boolean certain) {
    new AttemptContext(ThreadWatches.all())
        .record(
            new ObservedTransaction(
                name,
                certain ? ObservedTransaction.Stage.COMMITTED : ObservedTransaction.Stage.UNKNOWN));
  }

  /** As {@link AttemptContext#ownCommitWasNotApplied}. */
  public static boolean ownCommitIsUnknown(Throwable thrown) {
    new AttemptContext(ThreadWatches.all()).ownCommitWasNotApplied(thrown);
    return false;
  }

  public static void ownCommitRolledBack() {}
}
