package dev.retry.spring.config;

import dev.retry.Jitter;
import dev.retry.internal.spi.AfterCommit;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Declares the keys of {@code retry.defaults} and of each named entry. A key's check, inheritance,
 * metadata and place in the endpoint all follow from its component here. A null value means that
 * the key is not set, or is {@code none}.
 *
 * @param type Shape of the waits. "never" is valid on any entry and switches its retries off, even
 *     if a Strategy bean has its name.
 * @param delay Base of the waits, or the constant wait. A bare number is milliseconds.
 * @param maxDelay Longest wait. For exponential waits the default is the larger of 30s and the
 *     delay; linear waits have none.
 * @param multiplier Growth of exponential waits from one attempt to the next. At least 1.
 * @param jitter Randomness of exponential waits: anywhere up to the ceiling (full), in its upper
 *     half (equal), or the ceiling itself (none).
 * @param maxAttempts Calls in all, the first included; -1 is no limit. The default is 3, unless the
 *     entry has a Strategy bean or its own give-up-after.
 * @param giveUpAfter No attempt starts later than this after the first one began. It never cuts an
 *     attempt short. "none" removes an inherited limit.
 * @param retryOn Retry only failures that are, or are caused by, one of these classes. By default
 *     every Exception is retried.
 * @param doNotRetryOn Classes that end a call at once. An entry adds to the list of the defaults.
 * @param rethrowLast Whether a limit throws the last failure itself instead of
 *     RetryLimitExceededException.
 * @param budget Share of a retry that each successful call earns, as 10% or 0.1. Each name and key
 *     has its own budget. "none" removes an inherited budget.
 * @param budgetTokens Failed retries that a full budget pays for.
 * @param maxRetryAfter Longest Retry-After that is obeyed. A longer one ends the call at once.
 * @param pointcut AspectJ expression for methods that cannot be annotated. An annotation wins over
 *     it.
 * @param afterCommit What follows a failed attempt whose writes stay: a retry with a warning, a
 *     hard stop, or a silent retry of work that is idempotent.
 * @param attemptTimeout An attempt that is still running after this long fails, and is retried.
 *     "none" removes an inherited timeout.
 * @param circuitBreaker Share of failed attempts that opens the circuit, as 50% or 0.5. Each name
 *     and key has its own breaker. "open" refuses every attempt. "none" removes an inherited
 *     breaker.
 * @param circuitWindow Latest attempts that the breaker looks at. It never opens on fewer.
 * @param circuitOpenFor Time that the circuit stays open before one attempt probes.
 * @param retryOnStatus Statuses that are retried, such as 429, 5xx or UNAVAILABLE. Any other status
 *     is a hard stop. A failure without a status is not affected.
 * @param cases Strategies that are asked first, in this order. Each takes the failures that its own
 *     retry-on or retry-on-status names. "none" removes the inherited ones.
 * @param builtInRules Whether the default hard stops and Retry-After apply. The rules on commits
 *     and cancellation always do.
 * @param maxConcurrent Attempts that may run at once for each key. Others queue for a place. "none"
 *     removes an inherited limit.
 * @param shareRetryAfter Whether a wait that the server asks of one call pauses every attempt that
 *     has the same key.
 * @param maxQueueTime Longest time that one attempt waits for a place or for the end of a pause.
 *     Stored calls ignore it. "none" removes the limit.
 */
@ConfigurationProperties("retry.strategies.*")
public record EntryProperties(
    @DefaultValue("exponential") WaitType type,
    @AllowedValues(zero = true) @DefaultValue("100ms") Duration delay,
    @AllowedValues(zero = true) @Nullable Duration maxDelay,
    @AllowedValues(words = "a number of at least 1, such as 1.5", min = 1) @DefaultValue("2")
        double multiplier,
    @DefaultValue("full") Jitter jitter,
    @AllowedValues(words = "the calls in all, at least 1, or -1 for no limit", min = -1)
        @Nullable Integer maxAttempts,
    @AllowedValues(none = true) @Nullable Duration giveUpAfter,
    @DefaultValue List<Class<? extends Throwable>> retryOn,
    @DefaultValue List<Class<? extends Throwable>> doNotRetryOn,
    @DefaultValue("false") boolean rethrowLast,
    @AllowedValues(
            words = "a share above 0 and at most 1, such as 10% or 0.1",
            max = 1,
            none = true)
        @Nullable Percentage budget,
    @AllowedValues(
            words = "a whole number from 1 to 100000000",
            max = 100_000_000,
            needs = "budget")
        @DefaultValue("10")
        int budgetTokens,
    @AllowedValues(zero = true) @DefaultValue("30s") Duration maxRetryAfter,
    @AllowedValues(words = "an AspectJ expression", fixed = true) @Nullable String pointcut,
    @DefaultValue("warn") AfterCommit afterCommit,
    @AllowedValues(none = true) @Nullable Duration attemptTimeout,
    @AllowedValues(
            words = "a share above 0 and at most 1, such as 50% or 0.5, or open",
            max = 1,
            none = true)
        @Nullable CircuitSetting circuitBreaker,
    @AllowedValues(
            words = "a whole number from 1 to 100000",
            max = 100_000,
            needs = "circuit-breaker")
        @DefaultValue("20")
        int circuitWindow,
    @AllowedValues(needs = "circuit-breaker") @DefaultValue("10s") Duration circuitOpenFor,
    @DefaultValue List<String> retryOnStatus,
    @AllowedValues(words = "the names of strategies", none = true) @DefaultValue List<String> cases,
    @AllowedValues(none = true) @DefaultValue("true") boolean builtInRules,
    @AllowedValues(words = "a whole number from 1 to 1000000", max = 1_000_000, none = true)
        @Nullable Integer maxConcurrent,
    @AllowedValues(none = true) @DefaultValue("false") boolean shareRetryAfter,
    @AllowedValues(zero = true, none = true) @DefaultValue("30s")
        @Nullable Duration maxQueueTime) {}
