package dev.retry.internal.spi;

import java.time.Duration;

/**
 * All that a stored call keeps between two attempts.
 *
 * @param elapsed since the first attempt began, without the time that the call was put off
 */
public record Progress(String callId, AttemptCounts tally, Duration elapsed) {}
