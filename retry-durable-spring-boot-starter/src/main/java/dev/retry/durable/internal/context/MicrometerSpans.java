package dev.retry.durable.internal.context;

import io.micrometer.tracing.Span;
import io.micrometer.tracing.TraceContext;
import io.micrometer.tracing.Tracer;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Spans through Micrometer Tracing. A row gets the ids of the span, and not the headers of the
 * application's propagator, because those would include the baggage.
 */
public final class MicrometerSpans implements AttemptSpans {

  private static final String TRACE_ID = "traceId";
  private static final String SPAN_ID = "spanId";
  private static final String SAMPLED = "sampled";

  private final Supplier<Tracer> tracers;

  public MicrometerSpans(Supplier<Tracer> tracers) {
    this.tracers = tracers;
  }

  @Override
  public Map<String, String> currentTrace() {
    Span span = tracers.get().currentSpan();
    // A tracer that does nothing answers with a span whose ids are empty or all zeros.
    if (span == null || span.context().traceId().chars().allMatch(digit -> digit == '0')) {
      return Map.of();
    }
    TraceContext context = span.context();
    return Map.of(
        TRACE_ID, context.traceId(),
        SPAN_ID, context.spanId(),
        SAMPLED, String.valueOf(Boolean.TRUE.equals(context.sampled())));
  }

  @Override
  public OpenSpan open(String name, String callId, Map<String, String> trace) {
    Tracer tracer = tracers.get();
    Span.Builder builder =
        tracer
            .spanBuilder()
            .name("durable " + name)
            .tag("retry.durable.name", name)
            .tag("retry.call.id", callId);
    String traceId = trace.getOrDefault(TRACE_ID, "");
    String spanId = trace.getOrDefault(SPAN_ID, "");
    if (traceId.matches("([0-9a-f]{16}){1,2}") && spanId.matches("[0-9a-f]{16}")) {
      builder.setParent(
          tracer
              .traceContextBuilder()
              .traceId(traceId)
              .spanId(spanId)
              .sampled(Boolean.parseBoolean(trace.get(SAMPLED)))
              .build());
    } else {
      builder.setNoParent();
    }
    Span span = builder.start();
    Tracer.SpanInScope scope = tracer.withSpan(span);
    return new OpenSpan() {
      @Override
      public void failed(Throwable failure) {
        span.error(failure);
      }

      @Override
      public void close(boolean report) {
        scope.close();
        if (report) {
          span.end();
        } else {
          span.abandon();
        }
      }
    };
  }
}
