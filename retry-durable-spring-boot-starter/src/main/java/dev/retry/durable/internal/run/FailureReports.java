package dev.retry.durable.internal.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retry.durable.internal.store.CallRecord.Failure;
import dev.retry.internal.policy.Causes;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CodingErrorAction;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Describes a failure for its row. Messages may quote personal data, so they are opt-in. */
public final class FailureReports {

  private static final int STACK_TRACE_BYTES = 8000;
  private static final int MOST_CAUSES = 8;

  private final boolean withMessages;
  private final Function<Throwable, @Nullable String> statusOf;

  /** The function gives a response's status, such as "503" or the name of a gRPC code. */
  public FailureReports(boolean withMessages, Function<Throwable, @Nullable String> statusOf) {
    this.withMessages = withMessages;
    this.statusOf = statusOf;
  }

  Failure of(Throwable failure) {
    List<Throwable> chain = new ArrayList<>();
    Causes.any(
        failure,
        link -> {
          // Of a very long chain, the outer links and the root say the most.
          if (chain.size() == MOST_CAUSES) {
            chain.remove(MOST_CAUSES - 1);
          }
          chain.add(link);
          return false;
        });
    List<String> classes = chain.stream().map(link -> link.getClass().getName()).toList();
    return new Failure(classes, statusOf.apply(failure), stackTrace(chain));
  }

  /** Each link of the chain gets its share of the room, so that the root cause is never cut off. */
  private String stackTrace(List<Throwable> chain) {
    ByteBuffer bytes = ByteBuffer.allocate(STACK_TRACE_BYTES);
    for (int i = 0; i < chain.size(); i++) {
      int room = (STACK_TRACE_BYTES - bytes.position()) / (chain.size() - i);
      bytes.limit(bytes.position() + room);
      UTF_8
          .newEncoder()
          .onMalformedInput(CodingErrorAction.REPLACE)
          .encode(CharBuffer.wrap(text(chain.get(i), i > 0, room)), bytes, true);
    }
    return new String(bytes.array(), 0, bytes.position(), UTF_8);
  }

  private CharSequence text(Throwable link, boolean isCause, int room) {
    var text = new StringBuilder(isCause ? "\nCaused by: " : "").append(link.getClass().getName());
    String message = withMessages ? messageOf(link) : null;
    if (message != null) {
      text.append(": ").append(message, 0, Math.min(message.length(), room / 2));
    }
    for (StackTraceElement frame : link.getStackTrace()) {
      String line = "\n\tat " + frame;
      if (text.length() + line.length() > room) {
        break;
      }
      text.append(line);
    }
    return text;
  }

  private static @Nullable String messageOf(Throwable link) {
    try {
      return link.getMessage();
    } catch (RuntimeException broken) {
      return null; // The attempt must be counted even if its exception cannot describe itself.
    }
  }

  /**
   * Why a call is a dead letter, in whole sentences.
   *
   * @param clause why it ended, such as "no attempts left"
   */
  static String reason(String clause, @Nullable Failure last, @Nullable String fallbackFailure) {
    var text = new StringBuilder(clause.endsWith(".") ? clause : clause + ".");
    if (last != null) {
      List<String> classes = last.classes();
      text.append(" The last failure was ").append(classes.get(0));
      if (classes.size() > 1) {
        text.append(", caused by ").append(classes.get(classes.size() - 1));
      }
      text.append(last.status() == null ? "." : ", with the status " + last.status() + ".");
    }
    if (fallbackFailure != null) {
      text.append(" The fallback threw ").append(fallbackFailure).append('.');
    }
    return text.toString();
  }
}
