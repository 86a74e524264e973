package dev.retry.durable.internal.turn;

import dev.retry.internal.Engine;

/**
 * What the giving of turns needs to know of one durable method.
 *
 * @param strategy the name of its strategy. Names with the same strategy share its limits
 * @param transactional whether each attempt holds a connection of the pool
 */
public record DurableName(String name, String strategy, Engine engine, boolean transactional) {}
