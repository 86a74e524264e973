package dev.retry.internal.time;

/** A call that is waiting between two attempts. */
public interface Waiter {

  /**
   * Makes the call check again whether its wait has to end. Any thread may call this, the timer
   * too.
   */
  void wake();
}
