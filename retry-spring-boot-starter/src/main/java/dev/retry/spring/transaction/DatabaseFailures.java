package dev.retry.spring.transaction;

import dev.retry.internal.policy.Causes;
import dev.retry.spring.config.TypeNames;
import io.r2dbc.spi.R2dbcException;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Method;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.dao.DataAccessException;
import org.springframework.transaction.TransactionSystemException;
import org.springframework.transaction.UnexpectedRollbackException;
import org.springframework.util.ObjectUtils;
import org.springframework.util.ReflectionUtils;

/** Reads from an exception what became of the transaction that it happened in. */
final class DatabaseFailures {

  /**
   * The SQL states with which a database refuses a commit: a rollback, bad data, a constraint, a
   * trigger's error, or a lock that was not available.
   */
  private static final Pattern REFUSED = Pattern.compile("(40|22|23|P0)...|55P03");

  /**
   * The SQL states that leave the outcome unknown, whatever else the failure says: classes 08
   * (connection), 58 and XX (the server's own errors), 57P (the server went away), "completion
   * unknown", timeouts, and H2's broken connection or closed database.
   */
  private static final Pattern NO_ANSWER =
      Pattern.compile("(08|58|XX)...|57P..|40003|HYT0.|90067|90098|90121");

  private static final TypeNames CUT_OFF =
      new TypeNames(
          "java.io.IOException",
          "java.sql.SQLRecoverableException",
          "java.sql.SQLTransientConnectionException",
          "java.sql.SQLNonTransientConnectionException",
          "java.sql.SQLTimeoutException",
          "java.util.concurrent.TimeoutException",
          "io.r2dbc.spi.R2dbcTimeoutException",
          "org.springframework.transaction.HeuristicCompletionException");

  private static final TypeNames R2DBC = new TypeNames("io.r2dbc.spi.R2dbcException");

  private static final TypeNames DOOMING =
      new TypeNames(
          "java.sql.SQLException",
          "io.r2dbc.spi.R2dbcException",
          "org.springframework.dao.ConcurrencyFailureException",
          "jakarta.persistence.OptimisticLockException",
          "jakarta.persistence.PessimisticLockException",
          "jakarta.persistence.LockTimeoutException");

  // The same exception types occur before, during and after a commit. Only the stack trace tells
  // them apart.
  private static final Pattern COMMIT = Pattern.compile(".*[.$](do|process)Commit(\\$\\d+)?");
  private static final Pattern AFTER_COMMIT = Pattern.compile(".*\\.triggerAfterCommit");
  private static final Pattern FLUSH =
      Pattern.compile("org\\.hibernate\\..*\\.beforeTransactionCompletion");

  /**
   * The search of a stack trace stops at a manager's or a retry's frame. Deeper frames belong to an
   * outer transaction, in whose callback this one runs.
   */
  private static final Pattern FURTHER_OUT =
      Pattern.compile(
          "org\\.springframework\\.transaction\\.\\w+\\.Abstract\\w+TransactionManager\\..*|dev\\.retry\\.(internal\\.\\w+\\.)?[A-Z].*");

  /** How Hibernate names the callbacks that it runs once the database has committed. */
  private static final Pattern LATE_CALLBACK =
      Pattern.compile("\\bafter(Transaction)?Completion\\b");

  private DatabaseFailures() {}

  /** Whether the transaction in which this failure happened may be unable to go on. */
  static boolean dooms(Throwable failure) {
    return DOOMING.occurIn(failure);
  }

  /** Whether a commit that failed with this has certainly rolled back. */
  static boolean provesRollback(Throwable failure) {
    if (Causes.any(failure, link -> LATE_CALLBACK.matcher("" + link.getMessage()).find())) {
      return false;
    }
    if (!CUT_OFF.occurIn(failure)
        && !hasState(failure, NO_ANSWER)
        && (hasState(failure, REFUSED)
            || Causes.any(failure, DatabaseFailures::isCancelledByPostgres)
            || Causes.any(failure, ConcurrencyFailureException.class::isInstance))) {
      return true;
    }
    return Causes.any(failure, UnexpectedRollbackException.class::isInstance)
        || aroseIn(failure, FLUSH);
  }

  static boolean aroseInCommit(Throwable failure) {
    return aroseIn(failure, COMMIT);
  }

  static boolean aroseAfterCommit(Throwable failure) {
    return aroseIn(failure, AFTER_COMMIT);
  }

  /**
   * Whether a commit or a rollback threw this, for a transaction that our listener did not see.
   * Managers translate a failed commit like a failed statement, except for the words that are
   * tested here. A failed rollback counts, because it may hide a failed commit.
   */
  static boolean isFromCompletion(Throwable failure) {
    String message = String.valueOf(failure.getMessage());
    return failure instanceof TransactionSystemException
        || (failure instanceof DataAccessException
            && (message.startsWith("R2DBC commit")
                || message.startsWith("R2DBC rollback")
                || aroseInCommit(failure)));
  }

  private static boolean aroseIn(Throwable failure, Pattern method) {
    return Causes.any(
        failure,
        link ->
            Arrays.stream(link.getStackTrace())
                .map(at -> at.getClassName() + "." + at.getMethodName())
                .filter(method.asMatchPredicate().or(FURTHER_OUT.asMatchPredicate()))
                .limit(1)
                .anyMatch(method.asMatchPredicate()));
  }

  /**
   * PostgreSQL answers a commit with "query canceled" only if it has rolled back. CockroachDB
   * speaks the same protocol through the same drivers, but may have applied the commit. The error
   * names the source file of the server that raised it, and only PostgreSQL's sources are in C.
   */
  private static boolean isCancelledByPostgres(Throwable link) {
    if (!stateOf(link).equals("57014")) {
      return false;
    }
    // The drivers are the application's, so they are not on the class path of this library's build.
    try {
      String details = link instanceof SQLException ? "getServerErrorMessage" : "getErrorDetails";
      Object file = get(get(link, details), "getFile");
      return ObjectUtils.unwrapOptional(file) instanceof String name && name.endsWith(".c");
    } catch (ReflectiveOperationException | InaccessibleObjectException otherDriver) {
      return false;
    }
  }

  private static @Nullable Object get(@Nullable Object owner, String getter)
      throws ReflectiveOperationException {
    if (owner == null) {
      return null;
    }
    Method method = owner.getClass().getMethod(getter);
    ReflectionUtils.makeAccessible(method);
    return method.invoke(owner);
  }

  private static boolean hasState(Throwable failure, Pattern states) {
    return Causes.any(failure, link -> states.matcher(stateOf(link)).matches());
  }

  private static String stateOf(Throwable link) {
    if (link instanceof SQLException jdbc) {
      return String.valueOf(jdbc.getSQLState());
    }
    return R2DBC.matchOf(link) == null ? "" : String.valueOf(((R2dbcException) link).getSqlState());
  }
}
