/** Clocks, threads, and the signals that end a wait. This is not API. */
@NullMarked
package dev.retry.internal.time;

import org.jspecify.annotations.NullMarked;
