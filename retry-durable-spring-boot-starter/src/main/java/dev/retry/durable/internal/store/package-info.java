/** The table of stored calls, its rows and its SQL. */
@NullMarked
package dev.retry.durable.internal.store;

import org.jspecify.annotations.NullMarked;
