package dev.retry.internal.spi;

/** What a caller had in its thread-locals, to be put on whichever thread carries on its call. */
@FunctionalInterface
public interface CallerContext {

  CallerContext NONE = () -> () -> {};

  /** Puts the thread-locals on this thread. */
  Scope enter();

  /** Gives a thread back what it had before. */
  @FunctionalInterface
  interface Scope extends AutoCloseable {
    @Override
    void close();
  }
}
