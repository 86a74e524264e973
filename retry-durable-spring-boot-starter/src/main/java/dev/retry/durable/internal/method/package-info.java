/** Finds the durable methods, and calls them for a row. */
@NullMarked
package dev.retry.durable.internal.method;

import org.jspecify.annotations.NullMarked;
