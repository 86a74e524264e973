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

  /** It is immutable, so a race only makes it twice. */
  private @Nullable SharedWatch shared;

  TransactionGuard(
      Transactions transactions, String name, @Nullable DeclaredTransaction declaration) {
    this.transactions = transactions;
    this.name = name;
    this.declaration = declaration;
  }

  @Override
  public @Nullable Watch watch(@Nullable Channel channel) {
    if (!transactions.inUse()) {
      return null;
    }
    if (channel != null) {
      return new AttemptWatch(this, channel);
    }
    int stops = CommitStops.count();
    SharedWatch watch = shared;
    if (watch == null || watch.stopsBefore != stops) {
      watch = new SharedWatch(this, stops);
      shared = watch;
    }
    return watch;
  }

  void tell(Hazard hazard, Object... details) {
    if (told.add(hazard)) {
      hazard.log(name, details);
    }
  }
}
