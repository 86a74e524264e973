package dev.retry.spring.observe;

import brave.Tracing;
import brave.handler.MutableSpan;
import brave.handler.SpanHandler;
import brave.propagation.TraceContext;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.brave.bridge.BraveCurrentTraceContext;
import io.micrometer.tracing.brave.bridge.BraveTracer;
import io.micrometer.tracing.handler.DefaultTracingObservationHandler;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** An observation registry that is traced by Brave, and the spans that have finished. */
final class Traces extends SpanHandler implements AutoCloseable {

  final ObservationRegistry registry = ObservationRegistry.create();
  final List<MutableSpan> finished = new CopyOnWriteArrayList<>();

  private final Tracing tracing = Tracing.newBuilder().addSpanHandler(this).build();

  Traces() {
    registry
        .observationConfig()
        .observationHandler(
            new DefaultTracingObservationHandler(
                new BraveTracer(
                    tracing.tracer(),
                    new BraveCurrentTraceContext(tracing.currentTraceContext()))));
  }

  @Override
  public boolean end(TraceContext context, MutableSpan span, Cause cause) {
    finished.add(span);
    return true;
  }

  List<MutableSpan> named(String name) {
    return finished.stream().filter(span -> name.equals(span.name())).toList();
  }

  List<String> eventsOf(String name) {
    return named(name).stream()
        .flatMap(span -> span.annotations().stream())
        .map(Map.Entry::getValue)
        .toList();
  }

  @Override
  public void close() {
    tracing.close();
  }
}
