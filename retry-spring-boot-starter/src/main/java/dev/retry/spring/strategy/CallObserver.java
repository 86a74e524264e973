package dev.retry.spring.strategy;

import dev.retry.RetryListener;
import java.util.List;

/** Reports on calls: the log, meters, traces, the endpoint. */
public interface CallObserver {

  /** The method of a call that is made through {@code Retries}. */
  String NO_METHOD = "none";

  /** The same one for the same arguments. The method is {@code Class.method}. */
  RetryListener listenerFor(String strategy, String method, boolean durable);

  /** An open circuit has ended a call. */
  void refused(String strategy);

  /** These are the strategies now: at start-up, once the beans exist, and after each change. */
  void inForce(List<NamedStrategy> all);
}
