package dev.retry.internal.limit;

import org.jspecify.annotations.Nullable;

/**
 * Decides which attempts may probe an open circuit.
 *
 * <p>Normally one attempt probes after each period of {@code circuit-open-for}. But a caller that
 * makes several calls together, as {@code zip} does, cancels the probe when the circuit refuses its
 * other calls, so one probe alone is never answered. Probes therefore go out in rounds. If a round
 * is cancelled after a refusal, the next round is twice as wide.
 *
 * <p>Callers also cancel probes that hang. A round that is cancelled late, or without a refusal, is
 * paid from a small allowance for each period, so that such callers cannot flood the dependency.
 *
 * <p>The refusal may also come from another circuit, as when one caller asks two shards together.
 * Each circuit would then spend its allowance while the other refuses, for ever. So a circuit that
 * has spent its allowance on prompt cancellations begins its next period at a whole multiple of the
 * period on the clock, where the other circuit's next period begins too.
 */
final class Probes {

  /** A refusal reaches the sibling of a probe within this time. */
  private static final long PROMPT_NANOS = 100_000_000L;

  private static final int WIDEST_ROUND = 1 << 16;

  /** The first allowance pays for rounds of 1, 2, 4 and 8 probes. */
  private static final int FIRST_ALLOWANCE = 15;

  /** The allowance grows slowly, so that even a wide and slow fan-out gets through in the end. */
  private static final int PERIODS_PER_DOUBLING = 8;

  private static final int MOST_DOUBLINGS = 5;

  /** Attempts that probe together. */
  private static final class Round {
    final long startedAt;
    int admitted;
    int cancelled;
    boolean sawRefusal;
    boolean wasPrompt;
    boolean needsWidening;

    Round(long startedAt) {
      this.startedAt = startedAt;
    }
  }

  /** The permit of one probe. */
  static final class Probe implements Circuit.Permit {
    private final Probes owner;
    private final Round round;

    private Probe(Probes owner, Round round) {
      this.owner = owner;
      this.round = round;
    }

    Probes owner() {
      return owner;
    }

    void cancelled(long now) {
      owner.cancel(round, now);
    }
  }

  private final long period;

  /** No attempt probes before this time. It is read without the lock, to refuse quickly. */
  private volatile long notBefore;

  private long periodEnd;
  private int unansweredPeriods;
  private int spent;
  private int width = 1;

  /** The width that prompt cancellations have shown to be needed. Each period starts with it. */
  private int provenWidth = 1;

  private @Nullable Round round;

  Probes(long period, long now) {
    this.period = period;
    this.notBefore = now + period;
    this.periodEnd = notBefore;
  }

  /** A probe has failed. Returns the probes of the period that begins now. */
  synchronized Probes reopened(long now) {
    var next = new Probes(period, now);
    next.provenWidth = provenWidth;
    return next;
  }

  /** Whether an attempt would be refused now. The running round remembers that one was. */
  boolean refuses(long now) {
    return now - notBefore < 0 || refusesInPeriod(now);
  }

  private synchronized boolean refusesInPeriod(long now) {
    boolean refused = available(now) == 0;
    if (refused && round != null) {
      round.sawRefusal = true;
    }
    return refused;
  }

  /** Returns the permit of a probe, or null if the attempt is refused. */
  synchronized @Nullable Probe admit(long now) {
    if (refuses(now)) {
      return null;
    }
    if (now - periodEnd >= 0) {
      // A round that has hung for a whole period makes room for another.
      periodEnd = now + period;
      unansweredPeriods++;
      spent = 0;
      width = provenWidth;
      round = null;
    }
    if (round == null) {
      round = new Round(now);
    }
    round.admitted++;
    return new Probe(this, round);
  }

  synchronized Readiness readiness(long now) {
    int probes = available(now);
    return probes > 0
        ? Readiness.upTo(1)
        : Readiness.held(Hold.forNanos(Hold.Reason.CIRCUIT_OPEN, periodEnd - now));
  }

  private int available(long now) {
    if (now - periodEnd >= 0) {
      return provenWidth;
    }
    if (now - notBefore < 0) {
      return 0;
    }
    return round == null ? width : round.cancelled > 0 ? 0 : width - round.admitted;
  }

  private synchronized void cancel(Round cancelled, long now) {
    if (cancelled != round) {
      return;
    }
    if (cancelled.cancelled++ == 0) {
      cancelled.needsWidening = cancelled.sawRefusal;
      cancelled.wasPrompt = now - cancelled.startedAt < PROMPT_NANOS;
    }
    if (cancelled.cancelled >= cancelled.admitted) {
      planNextRound(cancelled, now);
    }
  }

  private void planNextRound(Round ended, long now) {
    round = null;
    if (ended.needsWidening) {
      width = Math.min(2 * width, WIDEST_ROUND);
    }
    if (ended.wasPrompt && ended.needsWidening) {
      provenWidth = width;
      return;
    }
    spent += ended.admitted;
    int doublings = Math.min(unansweredPeriods / PERIODS_PER_DOUBLING, MOST_DOUBLINGS);
    if (spent + width > ((FIRST_ALLOWANCE + 1) << doublings) - 1) {
      if (ended.wasPrompt) {
        periodEnd = now + period - Math.floorMod(now, Math.max(1, period));
      }
      notBefore = periodEnd;
    }
  }
}
