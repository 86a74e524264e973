package dev.retry.spring.config;

import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.NestedConfigurationProperty;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.context.properties.bind.Name;

/**
 * Declares the keys right under {@code retry}. The components {@code defaults} and {@code
 * strategies} exist only for the IDE metadata and stay null, because each entry is bound by itself
 * once the spellings of its name are merged.
 *
 * @param enabled Whether anything is retried. If false, fallbacks, exception types and metrics
 *     stay.
 * @param adviceOrder Order of the retry advice. The default is inside Async and method security,
 *     and outside Transactional.
 * @param shutdownGrace When the context starts closing, a wait that would end later than this from
 *     then is cancelled at once.
 * @param endpointWritable Whether Actuator's endpoints for retries take POST and DELETE.
 * @param endpointShowArguments Whether Actuator's endpoints show the arguments of stored calls.
 * @param defaults The strategy of a bare Retryable.
 * @param strategies Strategies by name. Each inherits retry.defaults key by key.
 */
@ConfigurationProperties("retry")
public record RetryProperties(
    @DefaultValue("true") boolean enabled,
    @AllowedValues(min = Integer.MIN_VALUE, zero = true, fixed = true) @DefaultValue("2147483646")
        int adviceOrder,
    @AllowedValues(zero = true, fixed = true) @DefaultValue("10s") Duration shutdownGrace,
    @Name("endpoint.writable") @DefaultValue("false") boolean endpointWritable,
    @Name("endpoint.show-arguments") @DefaultValue("false") boolean endpointShowArguments,
    @NestedConfigurationProperty @Nullable EntryProperties defaults,
    @Nullable Map<String, EntryProperties> strategies) {}
