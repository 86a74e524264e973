/** Wires the beans of durable calls and checks them at start-up. */
@NullMarked
package dev.retry.durable.internal.autoconfigure;

import org.jspecify.annotations.NullMarked;
