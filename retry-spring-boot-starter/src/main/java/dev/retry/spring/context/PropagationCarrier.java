package dev.retry.spring.context;

import dev.retry.internal.spi.CallerContext;
import io.micrometer.context.ContextSnapshot;
import io.micrometer.context.ContextSnapshotFactory;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Lets later attempts see every thread-local in Micrometer's registry as their caller did. */
final class PropagationCarrier implements Carrier {

  private final ContextSnapshotFactory snapshots =
      ContextSnapshotFactory.builder().clearMissing(true).build();

  @Override
  public CallerContext capture(Function<Object, @Nullable Object> subscriber) {
    ContextSnapshot snapshot = snapshots.captureAll();
    return () -> snapshot.setThreadLocals()::close;
  }
}
