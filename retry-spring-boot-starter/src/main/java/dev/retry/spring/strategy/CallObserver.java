package dev.retry.spring.strategy;

import dev.retry.RetryListener;
import java.util.List;

/** Reports on calls in the log, the meters, the traces and the endpoint. */
public interface CallObserver {

  /** Stands for the method of a call that is made through {@code Retries}. */
  String NO_METHOD = "none";

  /**
   * Returns the listener for a method, which is named as {@code Class.method}. Equal arguments get
   * one shared listener.
   */
  RetryListener listenerFor(String strategy, String method, boolean durable);

  /** Hears that an open circuit has ended a call. */
  void refused(String strategy);

  /**
   * Hears which strategies exist: once at start-up when the beans are ready, and after each change
   * of the settings.
   */
  void inForce(List<NamedStrategy> all);
}
