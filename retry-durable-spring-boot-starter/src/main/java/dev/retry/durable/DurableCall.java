package dev.retry.durable;

import dev.retry.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A stored call, as it was when {@link DurableCalls} read it. */
public interface DurableCall {

  /** The call's id, which its attempts see as {@code Retries.currentCallId()}. */
  String id();

  /** The value of {@link Durable}. */
  String name();

  /** What the {@code key} of {@code @Retryable} gave when the call was stored, or null. */
  @Nullable String key();

  CallState state();

  /** When the call was stored. */
  Instant created();

  /** When the call is due. Null unless it is waiting, and also while it waits for no fixed time. */
  @Nullable Instant nextAttempt();

  /** The attempts that have ended since the call was stored or last redriven. */
  int attempts();

  /** How the call ended, or null if it is waiting or running. */
  @Nullable Outcome outcome();

  /** Why the call is dead or held, in words, or null. */
  @Nullable String reason();

  /** A JSON array with one element for each parameter. */
  String arguments();

  /**
   * Up to 8 kB of the stack trace of a dead letter's last failure, or null. It has the exceptions'
   * messages only under {@code retry.durable.store-messages: true}.
   */
  @Nullable String stackTrace();

  /** The latest 20 attempts, the oldest first. A redrive keeps them. */
  List<Attempt> history();

  /** An attempt that has ended. */
  interface Attempt {

    /** The first attempt is number 1, and so is the first after a redrive. */
    int number();

    Instant started();

    Duration duration();

    /** The name of the failure's class, or null if the attempt succeeded. */
    @Nullable String failure();

    /** The status of the response that failed, such as 503, or null if there was none. */
    @Nullable Integer status();
  }
}
