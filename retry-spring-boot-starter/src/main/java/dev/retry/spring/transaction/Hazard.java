package dev.retry.spring.transaction;

import dev.retry.spring.config.Logs;

/** The ways in which a transaction endangers a retry, each with its message and cure. */
enum Hazard {
  COMMITTED(
      Hazard.NOT_RETRIED
          + "its transaction committed although the attempt failed, so a retry would write twice. If a checked exception is to roll it back, add rollbackFor to @Transactional. Work after the commit, such as a callback or a future that completes later, needs a retry of its own. If the work is idempotent, set after-commit: retry."),
  UNKNOWN_OUTCOME(
      Hazard.NOT_RETRIED
          + "its commit failed without an answer from the database, so it may have been applied and a retry could write twice. Make the write idempotent and retry from a method that has no transaction. Or, once it is idempotent, set after-commit: retry."),
  STILL_OPEN(
      Hazard.NOT_RETRIED
          + "the attempt is over, but its transaction was not seen to end, so it may have been applied and a retry could write twice. Give the database a time-out that is shorter than attempt-timeout. If the work is idempotent, set after-commit: retry."),
  REPEATS_WRITES(
      "is retried although %s, so it may write twice. Set after-commit: stop to end such a call, or after-commit: retry if the work is idempotent."),
  CALLERS_TRANSACTION(
      Hazard.NOT_RETRIED
          + "it failed inside its caller's transaction, which cannot go on. Put @Retryable on the method that begins the transaction, or use Propagation.REQUIRES_NEW."),
  ADVICE_ORDER(
      "has its retry inside its own transaction, so a failed attempt's writes stay and a database failure is not retried. Set retry.advice-order below the order of @EnableTransactionManagement. Until then after-commit: stop ends such a call, and after-commit: retry says that the work is idempotent."),
  OPEN_IN_VIEW(
      "is retried with an EntityManager that outlives its attempts, as under open-in-view. It keeps its connection through every wait, even a broken one, and answers from the entities that it has already loaded. Set spring.jpa.open-in-view=false."),
  INFERRED(
      "is retried because its rollback rules say that its transaction rolled back. That did not begin on the attempt's thread, so a commit before the failure, as with a failing afterCommit callback, would go unseen. Put advice that switches threads outside the retry.");

  private static final String NOT_RETRIED = "is not retried: ";

  private final String text;

  Hazard(String text) {
    this.text = text;
  }

  /** Why a call ends at this hazard, and the cure, as the rest of a sentence about the call. */
  String reason() {
    return text.startsWith(NOT_RETRIED) ? text.substring(NOT_RETRIED.length()) : "it " + text;
  }

  void log(String subject, Object... details) {
    String line = subject + " " + text.formatted(details);
    if (this == INFERRED) {
      Logs.RETRY.info(line);
    } else {
      Logs.RETRY.warn(line);
    }
  }
}
