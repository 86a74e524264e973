package dev.retry.durable.internal.context;

import java.util.Map;

/** Makes each attempt a span in the trace of the code that stored the call. */
public interface AttemptSpans {

  /** For an application without Micrometer Tracing. */
  AttemptSpans NONE = new AttemptSpans() {};

  /** The ids of this thread's span, to be stored with a call. Empty if there is no span. */
  default Map<String, String> currentTrace() {
    return Map.of();
  }

  /** Starts a span below the stored one, and makes it this thread's current span. */
  default OpenSpan open(String name, String callId, Map<String, String> trace) {
    return new OpenSpan() {};
  }

  /** The span of an attempt that is under way. */
  interface OpenSpan {
    default void failed(Throwable failure) {}

    /** Gives the thread its earlier span back. The span is dropped unless it is to be reported. */
    default void close(boolean report) {}
  }
}
