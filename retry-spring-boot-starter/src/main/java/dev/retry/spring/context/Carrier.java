package dev.retry.spring.context;

import dev.retry.internal.spi.CallerContext;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Carries one library's thread-locals from a caller to the threads that continue its call. */
@FunctionalInterface
public interface Carrier {

  /**
   * Copies what this thread has now.
   *
   * @param subscriber looks a key up in a reactive caller's context
   */
  CallerContext capture(Function<Object, @Nullable Object> subscriber);
}
