/** Writes a call's arguments as JSON, and checks that they can be read back. */
@NullMarked
package dev.retry.durable.internal.json;

import org.jspecify.annotations.NullMarked;
