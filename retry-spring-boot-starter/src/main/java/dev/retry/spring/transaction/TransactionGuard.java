package dev.retry.spring.transaction;

import dev.retry.internal.spi.Channel;
import dev.retry.internal.spi.Guard;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Guards one method, or one name of {@code Retries}, and logs each hazard once. */
final class TransactionGuard implements Guard {

  final Transactions transactions;

  /** Null for a call through {@code Retries}, which has no method. */
  final @Nullable DeclaredTransaction declaration;

  private final String name;
  private final Set<Hazard> told = ConcurrentHashMap.newKeySet(1);

  TransactionGuard(
      Transactions transactions, String name, @Nullable DeclaredTransaction declaration) {
    this.transactions = transactions;
    this.name = name;
    this.declaration = declaration;
  }

  @Override
  public @Nullable Watch watch(@Nullable Channel channel) {
    return transactions.inUse() ? new AttemptWatch(this, channel) : null;
  }

  void tell(Hazard hazard, Object... details) {
    if (told.add(hazard)) {
      hazard.log(name, details);
    }
  }
}
