package dev.retry;

import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A running attempt as the calls that start inside it know it. They borrow its turn, and the waits
 * that they skip on a virtual clock are its time too. An attempt with neither has no nest.
 */
final class Nest {

  private static final ThreadLocal<@Nullable Nest> CURRENT = new ThreadLocal<>();

  private record Links(Call<?> call, @Nullable Ticket ticket) {}

  /** Dropped at the attempt's end, or calls that start one another would all be kept. */
  private volatile @Nullable Links links;

  Nest(Call<?> call, @Nullable Ticket ticket) {
    this.links = new Links(call, ticket);
  }

  static @Nullable Nest current() {
    return CURRENT.get();
  }

  static @Nullable Nest swap(@Nullable Nest next) {
    Nest previous = CURRENT.get();
    CURRENT.set(next);
    return previous;
  }

  void close() {
    links = null;
  }

  /** The nearest ticket that passes the test, from this nest outwards. */
  static @Nullable Ticket find(@Nullable Nest nest, Predicate<Ticket> test) {
    for (Links at = linksOf(nest); at != null; at = linksOf(at.call().enclosing)) {
      if (at.ticket() != null && test.test(at.ticket())) {
        return at.ticket();
      }
    }
    return null;
  }

  static void forEachCall(@Nullable Nest nest, Consumer<Call<?>> action) {
    for (Links at = linksOf(nest); at != null; at = linksOf(at.call().enclosing)) {
      action.accept(at.call());
    }
  }

  private static @Nullable Links linksOf(@Nullable Nest nest) {
    return nest == null ? null : nest.links;
  }
}
