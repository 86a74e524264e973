package dev.retry.internal.time;

/** A call that is waiting between two attempts. */
public interface Waiter {

  /**
   * Makes it look again whether its wait has to end. It may not have to. Any thread may call it,
   * the timer too.
   */
  void wake();
}
