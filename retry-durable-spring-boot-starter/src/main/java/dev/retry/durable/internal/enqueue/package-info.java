/** Turns the call of a durable method into a row. */
@NullMarked
package dev.retry.durable.internal.enqueue;

import org.jspecify.annotations.NullMarked;
