package dev.retry.spring.client;

import dev.retry.spring.FailedResponse;
import dev.retry.spring.ResponseReader;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The application's {@link ResponseReader} beans, of which the first that answers counts. */
record UserReaders(Supplier<List<ResponseReader>> beans) implements Reader {

  @Override
  public @Nullable Reading read(Throwable link) {
    List<ResponseReader> readers = beans.get();
    for (int i = 0; i < readers.size(); i++) { // An iterator would be allocated for each failure.
      FailedResponse response = readers.get(i).read(link);
      if (response != null) {
        return Reading.of(response.status(), response.retryAfter(), ownType(link.getClass()));
      }
    }
    return null;
  }

  /** A reader does not name its client's base exception, so take the topmost in the package. */
  private static Class<?> ownType(Class<?> type) {
    Class<?> parent = type.getSuperclass();
    return parent.getClassLoader() != null && parent.getPackageName().equals(type.getPackageName())
        ? ownType(parent)
        : type;
  }
}
