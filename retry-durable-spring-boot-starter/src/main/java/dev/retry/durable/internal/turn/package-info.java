/** Decides which stored call gets the next free thread, and which calls are held. */
@NullMarked
package dev.retry.durable.internal.turn;

import org.jspecify.annotations.NullMarked;
