package dev.retry.benchmarks.durable;

/** Stores calls in a table of its own, and runs an action for each. */
interface CallQueue extends AutoCloseable {

  // The defaults of retry.durable, which both contestants are given.
  int THREADS = 4;
  int POLL_SECONDS = 1;
  int RECOVER_AFTER_SECONDS = 60;

  String table();

  void onCall(Runnable action);

  /** Commits one call, which is due at once. */
  void store(String argument);

  @Override
  void close();
}
