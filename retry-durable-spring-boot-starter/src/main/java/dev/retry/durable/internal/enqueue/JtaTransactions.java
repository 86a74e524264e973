package dev.retry.durable.internal.enqueue;

import jakarta.transaction.Status;
import jakarta.transaction.SystemException;
import jakarta.transaction.UserTransaction;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.jdbc.CannotGetJdbcConnectionException;
import org.springframework.transaction.TransactionSystemException;
import org.springframework.transaction.jta.JtaTransactionManager;
import org.springframework.util.function.SingletonSupplier;

/** Tells whether this thread is in a JTA transaction in which the table's DataSource takes part. */
public final class JtaTransactions implements BooleanSupplier {

  private final DataSource source;
  private final Supplier<List<JtaTransactionManager>> managers;

  /** Whether the DataSource enlists its connections. Null until a JTA transaction has shown it. */
  private volatile @Nullable Boolean enlists;

  public JtaTransactions(DataSource source, ListableBeanFactory beans) {
    this.source = source;
    this.managers =
        SingletonSupplier.of(
            () ->
                List.copyOf(
                    BeanFactoryUtils.beansOfTypeIncludingAncestors(
                            beans, JtaTransactionManager.class)
                        .values()));
  }

  @Override
  public boolean getAsBoolean() {
    for (JtaTransactionManager manager : managers.get()) {
      if (isOpen(manager.getUserTransaction())) {
        Boolean known = enlists;
        if (known == null) {
          known = refusesLocalCommit();
          enlists = known;
        }
        return known;
      }
    }
    return false;
  }

  private static boolean isOpen(@Nullable UserTransaction transaction) {
    try {
      int status = transaction == null ? Status.STATUS_NO_TRANSACTION : transaction.getStatus();
      return status == Status.STATUS_ACTIVE || status == Status.STATUS_MARKED_ROLLBACK;
    } catch (SystemException failure) {
      throw new TransactionSystemException(
          "Cannot tell whether a JTA transaction is open", failure);
    }
  }

  /**
   * JDBC has no way to ask whether a connection is enlisted, but it forbids a commit on one that
   * is. A connection that is not enlisted has nothing to commit yet.
   */
  private boolean refusesLocalCommit() {
    try (Connection connection = source.getConnection()) {
      boolean autoCommit = connection.getAutoCommit();
      // Some pools enlist a connection only at its first statement.
      connection.createStatement().close();
      try {
        connection.setAutoCommit(false);
        connection.commit();
        connection.setAutoCommit(autoCommit);
        return false;
      } catch (SQLException refused) {
        // A broken connection refuses too, and proves nothing.
        if (String.valueOf(refused.getSQLState()).startsWith("08")) {
          throw refused;
        }
        return true;
      }
    } catch (SQLException failure) {
      throw new CannotGetJdbcConnectionException(
          "Cannot reach the database of durable calls", failure);
    }
  }
}
