package dev.retry.spring.transaction;

import dev.retry.internal.spi.Guard;
import dev.retry.spring.method.BeanMethod;
import dev.retry.spring.method.Guards;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.scope.ScopedObject;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.interceptor.TransactionAspectSupport;
import org.springframework.transaction.interceptor.TransactionAttribute;
import org.springframework.transaction.support.TransactionTemplate;

/** Listens to an application's transaction managers, and gives each retry its guard. */
public final class Transactions implements Guards {

  private final ConfigurableListableBeanFactory beans;
  private final Map<String, Guard> byStrategy = new ConcurrentHashMap<>();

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

  /** Has the guards see this manager's transactions. A bean needs no such call. */
  public static void listenTo(ConfigurableTransactionManager manager) {
    if (!manager.getTransactionExecutionListeners().contains(TransactionListener.INSTANCE)) {
      // The application's list may be fixed, or in use on another thread.
      var listeners = new CopyOnWriteArrayList<>(manager.getTransactionExecutionListeners());
      listeners.add(TransactionListener.INSTANCE);
      manager.setTransactionExecutionListeners(listeners);
    }
  }

  /**
   * Tells the attempts that this thread works for of a commit that no manager made.
   *
   * @param certain false if it got no answer
   */
  public static void committed(String name, boolean certain) {
    TransactionListener.report(
        new ObservedTransaction(
            name,
            certain ? ObservedTransaction.Stage.COMMITTED : ObservedTransaction.Stage.UNKNOWN));
  }

  /**
   * Whether the method of the attempt that this thread runs has thrown this from a commit of its
   * own transaction that may have been applied.
   */
  public static boolean ownCommitIsUnknown(Throwable thrown) {
    AttemptWatch watch = TransactionListener.innermost();
    ObservedTransaction own = watch == null ? null : watch.own();
    if (own == null) {
      return false;
    }
    own.explain(thrown);
    return own.stage() == ObservedTransaction.Stage.UNKNOWN;
  }

  /** Records the caller's proof that such a commit was not applied. */
  public static void ownCommitRolledBack() {
    AttemptWatch watch = TransactionListener.innermost();
    ObservedTransaction own = watch == null ? null : watch.own();
    if (own != null && own.stage() == ObservedTransaction.Stage.UNKNOWN) {
      own.end(ObservedTransaction.Stage.HARMLESS);
    }
  }
}
