package dev.retry.spring.context;

import dev.retry.internal.spi.CallerContext;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** Lets later attempts log with their caller's MDC. */
final class MdcCarrier implements Carrier {

  @Override
  public CallerContext capture(Function<Object, @Nullable Object> subscriber) {
    Map<String, String> callers = MDC.getCopyOfContextMap();
    return () -> {
      Map<String, String> own = MDC.getCopyOfContextMap();
      set(callers);
      return () -> set(own);
    };
  }

  private static void set(@Nullable Map<String, String> values) {
    if (values == null) {
      MDC.clear();
    } else {
      MDC.setContextMap(values);
    }
  }
}
